//! Works out what a Bash script hands to the HBase shell, by `echo`, in strings and in here-documents.
//! Lines that are not clearly Bash are left as they are, since a paste may mix both with prose.

use super::words::{Lexer, MOST_EXPANDED, Token, Variables, Word};
use super::{Command, Line, Statement, has_statement, line_ends, split_word};
use crate::base::error::Error;
use crate::base::words::import as say;
use crate::import::lines::{shell_command, without_prompt};

const SPLITTER: &str = "org.apache.hadoop.hbase.util.RegionSplitter";

#[derive(Default)]
pub struct Unwrapped {
    pub lines: Vec<Line>,
    pub splitters: Vec<Statement>,
}

/// Whether a line is a command with a statement in quotes, or one that runs `RegionSplitter`.
pub(crate) fn hides_statement(line: &str) -> bool {
    let is_quoted = |verb: &str| {
        line.match_indices(verb).any(|(at, _)| {
            let name = line[at + verb.len()..].trim_start_matches([' ', '(', '\\']);
            let before = line[..at].trim_end_matches(' ');
            (before.ends_with(['"', '\'', ';']) || before.ends_with("\\n")) && name.starts_with(['\'', '"'])
        })
    };
    let is_command = || {
        let line = without_bash_prompt(line);
        line.contains("echo ") || line.contains("printf ") || line.contains(" shell") || assignment(line).is_some()
    };
    let runs_splitter = line.split_once(SPLITTER).is_some_and(|(before, after)| {
        before.trim_end_matches([' ', '"']).ends_with("hbase") && after.starts_with(' ')
    });
    runs_splitter || ((is_quoted("create ") || is_quoted("create(") || is_quoted("alter ")) && is_command())
}

fn opens_document(line: &str) -> bool {
    line.split_once("<<").is_some_and(|_| line.contains("shell") || line.contains("cat "))
}

fn without_bash_prompt(line: &str) -> &str {
    let line = line.trim_start();
    let after_host = line
        .split_once("$ ")
        .or(line.split_once("# "))
        .filter(|(prompt, _)| prompt.contains('@') && !prompt.contains(['"', '\'', '=']));
    after_host.map(|(_, command)| command).or(line.strip_prefix("$ ")).unwrap_or(line)
}

/// The name and the value of `NAME=value`.
fn assignment(text: &str) -> Option<(&str, &str)> {
    let declared = ["export ", "local ", "readonly "].iter().find_map(|keyword| text.strip_prefix(keyword));
    let (name, rest) = split_word(declared.unwrap_or(text));
    Some((name, rest.strip_prefix('=')?)).filter(|(name, value)| !name.is_empty() && !value.starts_with('>'))
}

pub(crate) fn unwrapped(paste: &[&str]) -> Result<Unwrapped, Error> {
    let marks = |line: &&str| {
        hides_statement(line) || opens_document(line) || (line.contains("| hbase shell") && line.contains('$'))
    };
    let mut is_bash = paste.iter().any(marks) || paste.first().is_some_and(|line| is_shebang(line));
    let text = if is_bash { paste.join("\n") } else { String::new() };
    let mut script = BashScript::default();
    let (mut index, mut offset) = (0, 0);
    while let Some(line) = paste.get(index) {
        let mut count = 1;
        if is_bash && script.is_command(line) {
            let source = &text[offset + line.len() - without_bash_prompt(line).len()..];
            let Some(taken) = script.line(source, index, paste)? else {
                // A quote that is never closed: the rest is not Bash.
                is_bash = false;
                continue;
            };
            count = taken;
        } else {
            script.out.lines.push(Line { text: without_prompt(line).to_owned(), index, unknown: None });
        }
        if script.variables.expanded > MOST_EXPANDED {
            return Err(Error::from(say::script_too_much(MOST_EXPANDED)).on_line(index as u64 + 1));
        }
        offset += paste[index..].iter().take(count).map(|line| line.len() + 1).sum::<usize>();
        index += count;
    }
    // Statements that are only kept in variables.
    if !script.out.lines.iter().any(|line| has_statement(&line.text)) {
        for (index, word) in std::mem::take(&mut script.kept) {
            script.send(&word, index, paste.len());
        }
    }
    Ok(script.out)
}

fn is_shebang(line: &str) -> bool {
    line.starts_with("#!") && line.split([' ', '/']).any(|word| matches!(word, "sh" | "bash" | "ksh" | "zsh"))
}

#[derive(Default)]
struct BashScript {
    variables: Variables,
    /// How many conditions and loops are open.
    blocks: usize,
    /// The values that hold statements, and where they were assigned.
    kept: Vec<(usize, Word)>,
    out: Unwrapped,
}

impl BashScript {
    fn is_command(&self, line: &str) -> bool {
        const STARTS: [&str; 9] = ["echo", "printf", "if", "fi", "case", "esac", "for", "while", "done"];
        let command = without_bash_prompt(line);
        if shell_command(line).is_some() || has_statement(command) {
            return false;
        }
        STARTS.contains(&split_word(command).0)
            || assignment(command).is_some()
            || hides_statement(line)
            || opens_document(line)
            || command.contains("\"$")
            || self.sets_variable(command)
    }

    /// As in `[ -n "$FAST" ] && CODEC=LZ4`.
    fn sets_variable(&self, command: &str) -> bool {
        command.split(' ').filter_map(assignment).any(|(name, _)| self.variables.values.contains_key(name))
    }

    /// Runs the commands of the line that `source` starts with. Gives how many lines they took,
    /// here-documents included, or `None` if they never end.
    fn line(&mut self, source: &str, index: usize, paste: &[&str]) -> Result<Option<usize>, Error> {
        let mut rest = source;
        let mut words = Vec::new();
        let mut documents = Vec::new();
        let mut is_conditional = false;
        loop {
            let mut lexer = Lexer::new(rest, &mut self.variables);
            let is_last = lexer.is_at_line_end();
            let follows_test = lexer.rest.starts_with("&&") || lexer.rest.starts_with("||");
            let token = if is_last { Some(Token::Separator) } else { lexer.token() };
            rest = lexer.rest;
            match token {
                None => return Ok(None),
                Some(Token::Word(word)) => words.push(word),
                Some(Token::HereDocument { mark, expands }) => documents.push((mark, expands)),
                Some(Token::Redirection) => {}
                Some(Token::Separator) => {
                    self.run(&std::mem::take(&mut words), is_conditional, index, paste.len())?;
                    is_conditional |= follows_test;
                }
            }
            if is_last {
                break;
            }
        }
        let mut next = index + line_ends(source, rest) + 1;
        for (mark, expands) in documents {
            // A terminal shows `> ` before each line that is typed into one.
            let body = paste.iter().skip(next).map(|line| line.strip_prefix("> ").unwrap_or(line));
            let body: Vec<&str> = body.take_while(|line| line.trim() != mark).collect();
            self.document(&body, expands, next);
            next += body.len() + 1;
        }
        Ok(Some(next - index))
    }

    fn document(&mut self, body: &[&str], expands: bool, first: usize) {
        for (index, line) in (first..).zip(body) {
            let word = if expands {
                Lexer::new(line, &mut self.variables).expanding(None).unwrap_or_else(|| Word::unknown(line))
            } else {
                Word { text: (*line).to_owned(), unknown: None }
            };
            self.send(&word, index, index + 1);
        }
    }

    fn run(&mut self, words: &[Word], is_conditional: bool, index: usize, end: usize) -> Result<(), Error> {
        let Some((name, arguments)) = words.split_first() else { return Ok(()) };
        if let Some(at) = words.iter().position(|word| word.text == SPLITTER) {
            if let Some(unknown) = words[at..].iter().find_map(|word| word.unknown.as_ref()) {
                return Err(Error::from(say::unknown_variable(unknown)).on_line(index as u64 + 1));
            }
            let command = Command::RegionSplitter(words[at + 1..].iter().map(|word| word.text.clone()).collect());
            self.out.splitters.push(Statement { command, lines: index..index + 1 });
            return Ok(());
        }
        match name.text.as_str() {
            "if" | "case" | "while" => self.blocks += 1,
            "for" => {
                self.blocks += 1;
                arguments.iter().take(1).for_each(|name| self.forget(&name.text));
            }
            "fi" | "esac" | "done" => self.blocks = self.blocks.saturating_sub(1),
            _ => {}
        }
        if let Some(at) = words.iter().position(|word| word.text == "echo" || word.text == "printf") {
            self.send(&printed(&words[at].text, &words[at + 1..]), index, end);
            return Ok(());
        }
        for word in words {
            if let Some((name, value)) = assignment(&word.text) {
                let value = Word { text: value.to_owned(), unknown: word.unknown.clone() };
                self.assign(name, value, is_conditional || self.blocks > 0, index);
            } else if has_statement(&word.text) {
                self.send(word, index, end);
            }
        }
        Ok(())
    }

    fn assign(&mut self, name: &str, value: Word, is_conditional: bool, index: usize) {
        if has_statement(&value.text) {
            self.kept.push((index, value.clone()));
        }
        if self.variables.values.insert(name.to_owned(), value).is_some() && is_conditional {
            self.forget(name);
        }
    }

    fn forget(&mut self, name: &str) {
        self.variables.values.insert(name.to_owned(), Word::unknown(&format!("${name}")));
    }

    /// Hands text to the HBase shell. It starts on the line at `first`, and lies before that at `end`.
    fn send(&mut self, word: &Word, first: usize, end: usize) {
        for (index, text) in (first..).zip(word.text.split('\n')) {
            let unknown = word.unknown.clone();
            self.out.lines.push(Line { text: text.to_owned(), index: index.min(end - 1), unknown });
        }
    }
}

/// What `echo` or `printf` prints. Of their escapes and conversions, only line ends are worked out.
fn printed(command: &str, arguments: &[Word]) -> Word {
    let first = arguments.first().map_or("", |word| word.text.as_str());
    let (words, separator, has_escapes) = match (command, first) {
        ("echo", "-e" | "-ne" | "-en") => (&arguments[1..], " ", true),
        ("echo", "-n" | "-E") => (&arguments[1..], " ", false),
        ("printf", "%s\\n" | "%s") => (&arguments[1..], "\n", false),
        _ => (arguments, " ", command == "printf"),
    };
    let mut all = Word::default();
    for word in words {
        if !all.text.is_empty() {
            all.text += separator;
        }
        all.append(word);
    }
    if has_escapes {
        all.text = all.text.replace("\\n", "\n");
        let special = all.text.find(|letter| letter == '\\' || (letter == '%' && command == "printf"));
        all.unknown = all.unknown.or(special.map(|at| all.text[at..].chars().take(2).collect()));
    }
    all
}
