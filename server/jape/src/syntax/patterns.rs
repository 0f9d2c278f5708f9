//! The left-hand side of a rule.

use std::cmp::Ordering::{Greater, Less};

use super::cursor::{Parsed, Parser};
use super::lexer::Kind;
use super::{Condition, Operator, Pattern, PatternKind, Repeat, SyntaxError, Test};
use crate::Value;

const OPERATORS: [(&str, Operator); 10] = [
    ("==", Operator::Equal { negated: false }),
    ("!=", Operator::Equal { negated: true }),
    ("<", Operator::Order { wanted: Less, or_equal: false }),
    ("<=", Operator::Order { wanted: Less, or_equal: true }),
    (">", Operator::Order { wanted: Greater, or_equal: false }),
    (">=", Operator::Order { wanted: Greater, or_equal: true }),
    ("=~", Operator::Regex { whole: false, negated: false }),
    ("!~", Operator::Regex { whole: false, negated: true }),
    ("==~", Operator::Regex { whole: true, negated: false }),
    ("!=~", Operator::Regex { whole: true, negated: true }),
];

impl Parser<'_> {
    pub(super) fn pattern(&mut self) -> Parsed<Pattern> {
        self.several(Self::sequence, |parser| parser.eat("|"), PatternKind::Choice)
    }

    fn sequence(&mut self) -> Parsed<Pattern> {
        let goes_on = |parser: &mut Self| {
            parser.sees("(") || parser.sees("{") || matches!(parser.kind(), Kind::Name | Kind::Literal(Value::Text(_)))
        };
        self.several(Self::term, goes_on, PatternKind::Sequence)
    }

    fn several(
        &mut self,
        part: fn(&mut Self) -> Parsed<Pattern>,
        goes_on: fn(&mut Self) -> bool,
        join: fn(Vec<Pattern>) -> PatternKind,
    ) -> Parsed<Pattern> {
        let (first, mut parts) = (self.span(), vec![part(self)?]);
        while goes_on(self) {
            parts.push(part(self)?);
        }
        Ok(if parts.len() == 1 { parts.remove(0) } else { Pattern { kind: join(parts), span: self.since(first) } })
    }

    pub(super) fn term(&mut self) -> Parsed<Pattern> {
        let first = self.span();
        let fail = |span, message: String| Err(SyntaxError { span, message });
        let kind = if self.eat("(") {
            self.nested(Self::group)?
        } else if self.eat("{") {
            let mut tests = vec![self.test()?];
            while self.eat(",") {
                tests.push(self.test()?);
            }
            self.expect("}", "or a comma after the test")?;
            PatternKind::Element(tests)
        } else if let Kind::Literal(Value::Text(_)) = self.kind() {
            return fail(
                first,
                format!("a bare string matches nothing; write {{Token.string == {}}}", self.text_ahead(0)),
            );
        } else if self.text_ahead(0).ends_with("--") && self.text_ahead(1) == ">" {
            return fail(first, "put a space before `-->`".into());
        } else {
            PatternKind::Macro(self.identifier("a pattern, such as {Token}")?)
        };
        if !matches!(kind, PatternKind::Group { .. }) && ["?", "*", "+", "[", ":"].iter().any(|mark| self.sees(mark)) {
            return fail(
                self.span(),
                format!("`{}` can only follow round brackets, as in ({{Token}})", self.text_ahead(0)),
            );
        }
        Ok(Pattern { kind, span: self.since(first) })
    }

    fn group(&mut self) -> Parsed<PatternKind> {
        let inside = Box::new(self.pattern()?);
        self.expect(")", "to close the group")?;
        let repeat = self.repeat()?;
        let label = match self.eat(":") {
            false => None,
            true if matches!(self.kind(), Kind::Literal(Value::Integer(_))) => Some(self.take()),
            true if self.text_ahead(0).ends_with("--") && self.text_ahead(1) == ">" => {
                return Err(SyntaxError { span: self.span(), message: "put a space before `-->`".into() });
            }
            true => Some(self.identifier("a label")?),
        };
        Ok(PatternKind::Group { inside, repeat, label })
    }

    fn repeat(&mut self) -> Parsed<Repeat> {
        let first = self.span();
        for (mark, least, most) in [("?", 0, Some(1)), ("*", 0, None), ("+", 1, None)] {
            if self.eat(mark) {
                return Ok(Repeat { least, most });
            }
        }
        if !self.eat("[") {
            return Ok(Repeat { least: 1, most: Some(1) });
        }
        let least = self.integer("a number of repeats")?;
        let most = if self.eat(",") { self.integer("the greatest number of repeats")? } else { least };
        self.expect("]", "to close the range")?;
        if least < 0 || most < least {
            let message = "a range goes from a smaller number to a larger, as in [0,3]".into();
            return Err(SyntaxError { span: self.since(first), message });
        }
        // GATE reads [0] as `?`.
        Ok(Repeat { least: least as usize, most: Some(most.max(1) as usize) })
    }

    fn test(&mut self) -> Parsed<Test> {
        let first = self.span();
        let negated = self.eat("!");
        let kind = self.name("a type of annotation, such as Token")?;
        let condition = if let Some(property) = self.property()? {
            let operator = OPERATORS.iter().find(|(mark, _)| self.eat(mark));
            let &(_, operator) = operator.ok_or_else(|| self.expected("a comparison, such as `==`"))?;
            Some(Condition::Compare(property, operator, self.literal()?))
        } else if *self.kind() == Kind::Name {
            let relation = self.take();
            let braced = self.eat("{");
            let other = self.nested(Self::test)?;
            if braced {
                self.expect("}", &format!("since `{}` takes one test", relation.text))?;
            }
            Some(Condition::Context(relation, Box::new(other)))
        } else {
            None
        };
        Ok(Test { negated, kind, condition, span: self.since(first) })
    }
}
