//! A script of Phoenix's SQL. Each `CREATE TABLE` in it becomes a whole design.

mod columns;
mod design;
mod lexer;
mod parser;
mod properties;

use super::{Format, ListingReader, Paste};
use crate::base::error::Error;
use crate::base::finding::Code;
use crate::base::words::phoenix_ddl as say;
use lexer::Kind;
use parser::{CreateTable, Name, Parser};

pub(crate) const READER: ListingReader = ListingReader { format: Format::Phoenix, recognises, read };

/// A statement that bears on a table, and the lines that it covers, from 1.
struct Statement {
    command: Command,
    first_line: u64,
    last_line: u64,
}

enum Command {
    /// `CREATE SCHEMA`, which Phoenix takes only where schemas are HBase's namespaces.
    CreateSchema,
    /// `USE`, which Phoenix also takes only there. `None` is the default schema.
    Use(Option<String>),
    CreateTable(Name, Result<CreateTable, Error>),
    /// `ALTER TABLE`, `CREATE VIEW` or `CREATE INDEX`, by its first words.
    NotApplied {
        words: &'static str,
        adds_to_key: bool,
    },
}

fn recognises(lines: &[&str]) -> bool {
    let has_create = |line: &&str| line.as_bytes().windows(6).any(|word| word.eq_ignore_ascii_case(b"create"));
    lines.iter().any(has_create)
        && statements(&script(lines)).iter().any(|statement| matches!(statement.command, Command::CreateTable(..)))
}

fn read(paste: &mut Paste) -> Result<(), Error> {
    let statements = statements(&script(paste.lines));
    let has_namespaces =
        statements.iter().any(|statement| matches!(statement.command, Command::CreateSchema | Command::Use(Some(_))));
    let tables_before = paste.found.schemas.len();
    let mut current_schema = None;
    let mut refused = Vec::new();
    for Statement { command, first_line, last_line } in statements {
        paste.used[first_line as usize - 1..last_line as usize].fill(true);
        match command {
            Command::CreateSchema => {}
            Command::Use(schema) => current_schema = schema,
            Command::CreateTable(Name { owner, own }, table) => {
                let name = match owner.or_else(|| current_schema.clone()) {
                    Some(schema) if has_namespaces => format!("{schema}:{own}"),
                    Some(schema) => format!("{schema}.{own}"),
                    None => own,
                };
                if let Err(error) = table.and_then(|table| design::add(&name, &table, paste)) {
                    refused
                        .push((name, if error.details().line.is_some() { error } else { error.on_line(first_line) }));
                }
            }
            Command::NotApplied { words, adds_to_key: true } => {
                return Err(Error::from(say::adds_to_key(words)).on_line(first_line));
            }
            Command::NotApplied { words, adds_to_key: false } => {
                paste.warn(Code::NotInDesign, say::not_applied(words, first_line));
            }
        }
    }
    // One table that cannot be read does not hide the script's others.
    let has_read_one = paste.found.schemas.len() > tables_before;
    for (name, error) in refused {
        if !has_read_one {
            return Err(error);
        }
        paste.warn(Code::NotInDesign, say::table_refused(name, error.details().message.clone()));
    }
    Ok(())
}

/// The lines as one text, without sqlline's prompts or Markdown's fences.
fn script(lines: &[&str]) -> String {
    let mut script = String::new();
    for line in lines {
        let is_prompt = |start: &str| start.contains(": jdbc:phoenix") || start.starts_with(". . .");
        let command = match line.split_once('>') {
            Some((start, command)) if is_prompt(start.trim_start()) => command,
            _ if line.trim_start().starts_with("```") => "",
            _ => line,
        };
        script.push_str(command);
        script.push('\n');
    }
    script
}

/// A statement starts a line or follows another. Everything else is passed over.
fn statements(script: &str) -> Vec<Statement> {
    let mut parser = Parser::new(script);
    let mut statements = Vec::new();
    let mut follows_statement = false;
    while parser.next.kind != Kind::End {
        let first_line = parser.next.line;
        let may_start = follows_statement || first_line > parser.last_line;
        let is_keyword = ["CREATE", "ALTER", "USE", "DROP"].iter().any(|keyword| parser.is_at(keyword));
        if !may_start || !is_keyword {
            follows_statement = false;
            parser.advance();
            continue;
        }
        let command = command(&mut parser);
        follows_statement = parser.take_symbol(';');
        if let Some(command) = command {
            statements.push(Statement { command, first_line, last_line: parser.last_line });
        }
    }
    statements
}

/// Takes at least the keyword. `None` is prose, or a statement that changes no table.
fn command(parser: &mut Parser) -> Option<Command> {
    if parser.take("USE") {
        let schema = if parser.take("DEFAULT") { None } else { Some(parser.identifier().ok()?) };
        return (parser.next.kind == Kind::Symbol(';')).then_some(Command::Use(schema));
    }
    if parser.take("DROP") {
        skip_statement(parser);
        return None;
    }
    if parser.take("ALTER") {
        return parser.take("TABLE").then(|| not_applied(parser, "ALTER TABLE"));
    }
    parser.advance();
    for modifier in ["IMMUTABLE", "UNCOVERED", "LOCAL"] {
        parser.take(modifier);
    }
    if parser.take("SCHEMA") {
        skip_statement(parser);
        Some(Command::CreateSchema)
    } else if parser.take("INDEX") {
        Some(not_applied(parser, "CREATE INDEX"))
    } else if parser.take("VIEW") {
        Some(not_applied(parser, "CREATE VIEW"))
    } else if parser.take("TABLE") {
        create_table(parser)
    } else {
        None
    }
}

fn create_table(parser: &mut Parser) -> Option<Command> {
    let (name, table) = match parser.new_name() {
        Ok(name) if parser.take_symbol('(') => (name, parser.table()),
        Ok(_) => return None,
        Err(error) => (Name { owner: None, own: parser.found() }, Err(error)),
    };
    skip_statement(parser);
    Some(Command::CreateTable(name, table))
}

fn not_applied(parser: &mut Parser, words: &'static str) -> Command {
    let mut adds_to_key = false;
    while !parser.is_at_end() {
        adds_to_key |= parser.is_at("PRIMARY");
        parser.advance();
    }
    Command::NotApplied { words, adds_to_key }
}

fn skip_statement(parser: &mut Parser) {
    while !parser.is_at_end() {
        parser.advance();
    }
}
