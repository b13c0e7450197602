//! Evaluates an expression for a whole batch, a step at a time. The common steps have loops of their
//! own in the kernel, and the others call their rule for each row.

use std::ops::Range;

use rowkey_kernel::{is_ascii, md5, numbers, strings};

use super::row_error::{Fault, RowError};
use super::{hashes, operators};
use crate::base::bytes::Packed;
use crate::base::error::Span;
use crate::base::time::{DatePattern, Zone};
use crate::key::fields::{Batch, Column, Type, Value};
use crate::key::function::{Evaluate, KernelLoop, Rule};
use crate::key::{Expr, ExprKind, Function, Operator};

/// One step, and its values for the last batch. A row that failed has 0 or some string in its place.
pub(super) struct Node {
    step: Step,
    ty: Type,
    span: Span,
    /// Each is a number only if the step reads it as one.
    inputs: Vec<Node>,
    numbers: Vec<i64>,
    strings: Packed,
}

enum Step {
    Field(usize),
    Literal(Value),
    Join,
    Binary(Operator),
    Slice(Option<i32>, Option<i32>),
    /// Some of the digest's hex digits, or of its bytes.
    Md5(Range<usize>),
    /// Of text or bytes that the inputs would give if they were joined.
    Hashcode(Type),
    Format(DatePattern, Zone),
    Call(Evaluate),
}

/// One batch on its way through the steps.
pub(super) struct Pass<'a> {
    pub batch: &'a Batch,
    pub rows: &'a [u64],
    /// Each row's first error; empty while there is none.
    pub errors: Vec<Option<RowError>>,
}

impl Pass<'_> {
    #[cold]
    fn fail(&mut self, index: usize, fault: Fault, span: Span) {
        self.errors.resize(self.rows.len(), None);
        self.errors[index].get_or_insert(fault.at(span));
    }
}

impl Node {
    /// The node for an expression's joined form.
    pub fn joined(expr: &Expr) -> Node {
        let node = Node::new(expr);
        if expr.ty.is_number() {
            Node::of(Step::Call(Function::Pad { width: 1 }.describe().evaluate), Type::Text, expr.span, vec![node])
        } else {
            node
        }
    }

    fn of(step: Step, ty: Type, span: Span, inputs: Vec<Node>) -> Node {
        Node { step, ty, span, inputs, numbers: Vec::new(), strings: Packed::default() }
    }

    fn new(expr: &Expr) -> Node {
        let input = |(index, child): (usize, &Expr)| match &expr.kind {
            ExprKind::Binary(..) | ExprKind::Format { .. } => Node::new(child),
            ExprKind::Call(function, _) if function.describe().evaluate.reads_number(index, child.ty) => {
                Node::new(child)
            }
            _ => Node::joined(child),
        };
        let mut inputs: Vec<Node> = expr.children().into_iter().enumerate().map(input).collect();
        let step = match &expr.kind {
            ExprKind::Field(index) => Step::Field(*index),
            ExprKind::Literal(value) => Step::Literal(value.clone()),
            ExprKind::Join(_) => Step::Join,
            ExprKind::Binary(operator, ..) => Step::Binary(*operator),
            ExprKind::Slice { from, to, .. } => {
                if let Step::Md5(range) = &mut inputs[0].step
                    && let Ok((from, to)) = operators::slice_bounds(range.len(), *from, *to)
                {
                    *range = range.start + from..range.start + to;
                    return inputs.remove(0);
                }
                Step::Slice(*from, *to)
            }
            ExprKind::Format { pattern, zone, .. } => Step::Format(pattern.clone(), zone.clone()),
            ExprKind::Call(function, _) => {
                let evaluate = function.describe().evaluate;
                match evaluate.kernel {
                    // A slice around a digest narrows it, so that only the bytes wanted are written.
                    Some(KernelLoop::Md5(width)) => Step::Md5(0..width),
                    Some(KernelLoop::Hashcode) if !inputs[0].ty.is_number() => {
                        let hashed = inputs[0].ty;
                        if matches!(inputs[0].step, Step::Join) {
                            inputs = inputs.remove(0).inputs;
                        }
                        Step::Hashcode(hashed)
                    }
                    _ => Step::Call(evaluate),
                }
            }
        };
        Node::of(step, expr.ty, expr.span, inputs)
    }

    pub fn join(nodes: &[Node], pass: &Pass, out: &mut Packed) {
        if let [only] = nodes {
            return out.copy_from(only.strings(pass));
        }
        let parts: Vec<_> = nodes.iter().map(|node| node.strings(pass).strings()).collect();
        strings::join(&parts, pass.rows.len(), out.output());
    }

    /// The batch's own column, if this is a field and the batch has a value of its type for every row.
    fn column<'a>(&self, pass: &Pass<'a>) -> Option<&'a Column> {
        let Step::Field(index) = self.step else { return None };
        pass.batch.columns.get(index).filter(|column| match column {
            Column::Text(texts) => !self.ty.is_number() && texts.len() == pass.rows.len(),
            Column::Numbers(numbers) => self.ty.is_number() && numbers.len() == pass.rows.len(),
        })
    }

    fn strings<'a: 'b, 'b>(&'b self, pass: &Pass<'a>) -> &'b Packed {
        if let Some(Column::Text(texts)) = self.column(pass) { texts } else { &self.strings }
    }

    fn numbers<'a: 'b, 'b>(&'b self, pass: &Pass<'a>) -> &'b [i64] {
        if let Some(Column::Numbers(numbers)) = self.column(pass) { numbers } else { &self.numbers }
    }

    pub fn run(&mut self, pass: &mut Pass) {
        self.inputs.iter_mut().for_each(|input| input.run(pass));
        let count = pass.rows.len();
        match &self.step {
            Step::Field(_) if self.column(pass).is_some() => {}
            Step::Field(_) => {
                (0..count).for_each(|index| pass.fail(index, Fault::NoValue, self.span));
                self.numbers = vec![0; count];
                self.strings = repeated(b"", count);
            }
            Step::Literal(Value::Number(number)) => self.numbers.resize(count, *number),
            Step::Literal(_) if self.strings.len() == count => {}
            Step::Literal(value) => self.strings = repeated(&value.joined(), count),
            _ if self.ty.is_number() => {
                let mut out = std::mem::take(&mut self.numbers);
                out.clear();
                self.compute(pass, &mut out);
                if self.ty == Type::Int {
                    numbers::narrow(&mut out);
                }
                self.numbers = out;
            }
            _ => {
                let mut out = std::mem::take(&mut self.strings);
                if !self.write_at_once(pass, &mut out) {
                    self.write_row_by_row(pass, &mut out);
                }
                self.strings = out;
            }
        }
    }

    /// Fills `out`, which is empty, for a step that gives numbers.
    fn compute(&self, pass: &mut Pass, out: &mut Vec<i64>) {
        match &self.step {
            Step::Binary(operator) => self.combine(*operator, pass, out),
            Step::Hashcode(hashed) => self.hashcode(*hashed, pass, out),
            Step::Call(evaluate) => self.call(evaluate, pass, out),
            Step::Field(_) | Step::Literal(_) | Step::Join | Step::Slice(..) | Step::Md5(_) | Step::Format(..) => {}
        }
    }

    fn combine(&self, operator: Operator, pass: &mut Pass, out: &mut Vec<i64>) {
        out.extend_from_slice(self.inputs[0].numbers(pass));
        for (index, (number, &right)) in out.iter_mut().zip(self.inputs[1].numbers(pass)).enumerate() {
            match operators::arithmetic(operator, self.ty, *number, right) {
                Ok(result) => *number = result,
                Err(fault) => pass.fail(index, fault, self.span),
            }
        }
    }

    fn hashcode(&self, hashed: Type, pass: &Pass, out: &mut Vec<i64>) {
        out.resize(pass.rows.len(), (hashed == Type::Bytes).into());
        for input in &self.inputs {
            let texts = input.strings(pass);
            if hashed == Type::Bytes || input.is_bytewise(pass) {
                strings::poly31_all(texts.strings(), out);
            } else {
                for (hash, text) in out.iter_mut().zip(texts.iter()) {
                    *hash = hashes::java_string(*hash as i32, text).into();
                }
            }
        }
    }

    fn call(&self, evaluate: &Evaluate, pass: &mut Pass, out: &mut Vec<i64>) {
        if let (Some(KernelLoop::FloorMod), [input, modulus]) = (evaluate.kernel, &self.inputs[..])
            && let Step::Literal(Value::Number(modulus @ 1..)) = modulus.step
        {
            out.extend_from_slice(input.numbers(pass));
            return numbers::floor_mod(out, modulus);
        }
        match &evaluate.rule {
            Rule::FromRow(rule) => {
                out.resize(pass.rows.len(), 0);
                rule(self.span.start, pass.rows, out);
            }
            Rule::Number(rule) => {
                out.extend_from_slice(self.inputs[0].numbers(pass));
                rule(out);
            }
            Rule::Pair(rule) => {
                out.extend_from_slice(self.inputs[0].numbers(pass));
                rule(out, self.inputs[1].numbers(pass), &mut |index, fault| pass.fail(index, fault, self.span));
            }
            Rule::Hash { start, of_bytes, of_numbers } => {
                out.resize(pass.rows.len(), *start);
                for input in &self.inputs {
                    if let Some(of_numbers) = of_numbers.as_ref().filter(|_| input.ty.is_number()) {
                        of_numbers(input.numbers(pass), input.ty, out);
                    } else {
                        for (seed, bytes) in out.iter_mut().zip(input.strings(pass).iter()) {
                            *seed = of_bytes(bytes, input.ty, *seed);
                        }
                    }
                }
            }
            Rule::IfListed => {
                let texts: Vec<&Packed> = self.inputs[1..].iter().map(|input| input.strings(pass)).collect();
                let is_listed = |row: usize| texts[1..].iter().any(|listed| listed.get(row) == texts[0].get(row));
                let salts = self.inputs[0].numbers(pass).iter().enumerate();
                out.extend(salts.map(|(row, &salt)| if is_listed(row) { salt } else { 0 }));
            }
            Rule::WriteNumber(_) | Rule::WriteBytes(_) => {}
        }
    }

    /// Whether its values are strings in which every byte is a whole character.
    fn is_bytewise(&self, pass: &Pass) -> bool {
        self.ty == Type::Bytes || self.ty == Type::Text && is_ascii(self.strings(pass).strings().data)
    }

    /// Runs the kernel's loop for this step, if it has one that suits the batch.
    fn write_at_once(&self, pass: &Pass, out: &mut Packed) -> bool {
        let input = &self.inputs[0];
        let bytes = input.strings(pass).strings();
        match &self.step {
            Step::Join => Node::join(&self.inputs, pass, out),
            Step::Md5(range) => md5::digests(bytes, self.ty == Type::Text, range.clone(), out.output()),
            Step::Slice(from, to) => {
                return input.is_bytewise(pass) && strings::slice(bytes, from.unwrap_or(0), *to, out.output());
            }
            Step::Call(Evaluate { kernel: Some(kernel), .. }) => match *kernel {
                KernelLoop::Copy => out.copy_from(input.strings(pass)),
                KernelLoop::Reverse if input.is_bytewise(pass) => strings::reverse(bytes, out.output()),
                KernelLoop::Decimal(width) => numbers::decimal(input.numbers(pass), width, out.output()),
                KernelLoop::BigEndian(bytes) => numbers::big_endian(input.numbers(pass), bytes, out.output()),
                KernelLoop::Reverse | KernelLoop::Md5(_) | KernelLoop::Hashcode | KernelLoop::FloorMod => return false,
            },
            Step::Call(_) | Step::Format(..) => return false,
            Step::Field(_) | Step::Literal(_) | Step::Binary(_) | Step::Hashcode(_) => return false,
        }
        true
    }

    #[expect(clippy::needless_range_loop, reason = "the input has numbers or strings, not both")]
    fn write_row_by_row(&self, pass: &mut Pass, out: &mut Packed) {
        let input = &self.inputs[0];
        let (numbers, strings) = (input.numbers(pass), input.strings(pass));
        out.clear();
        for index in 0..pass.rows.len() {
            let written = out.push_with(|out| match &self.step {
                Step::Format(pattern, zone) => {
                    pattern.write(numbers[index], zone, out);
                    Ok(())
                }
                Step::Slice(from, to) => {
                    operators::slice(strings.get(index), input.ty, *from, *to).map(|part| out.extend(part))
                }
                Step::Call(Evaluate { rule: Rule::WriteNumber(rule), .. }) => rule(numbers[index], input.ty, out),
                Step::Call(Evaluate { rule: Rule::WriteBytes(rule), .. }) => rule(strings.get(index), input.ty, out),
                _ => unreachable!("the other steps give numbers, or always have a loop in the kernel"),
            });
            if let Err(fault) = written {
                pass.fail(index, fault, self.span);
            }
        }
    }
}

fn repeated(bytes: &[u8], count: usize) -> Packed {
    std::iter::repeat_n(bytes, count).collect()
}
