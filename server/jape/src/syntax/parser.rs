//! Files, phases and definitions. After an error, parsing resumes at the next keyword.

use super::cursor::{Parsed, Parser};
use super::lexer::Kind;
use super::{Body, Definition, File, Name, Phase, SyntaxError};
use crate::Value;

/// Gives whatever could be understood, and every error.
pub fn parse(text: &str) -> (File, Vec<SyntaxError>) {
    let (mut parser, mut file) = (Parser::new(text), File::default());
    while *parser.kind() != Kind::End {
        let first = parser.at;
        if let Err(error) = parser.part(&mut file) {
            parser.errors.push(error);
            parser.at = parser.at.max(first + 1);
            while !matches!(parser.kind(), Kind::Keyword(_) | Kind::End) || parser.sees("Priority:") {
                parser.at += 1;
            }
        }
        if let Some(phase) = file.phases.last_mut() {
            phase.span = parser.since(phase.span);
        }
    }
    if parser.errors.is_empty() && file.phases.is_empty() && file.listed.is_empty() {
        parser.errors.push(parser.expected("`Phase:` and some rules, or `Phases:` and a list of files"));
    }
    (file, parser.errors)
}

impl Parser<'_> {
    /// One keyword and what belongs to it.
    fn part(&mut self, file: &mut File) -> Parsed<()> {
        let keyword = match *self.kind() {
            Kind::Keyword(keyword) if keyword != "Priority:" => keyword,
            _ if file.phases.is_empty() => return Err(self.expected("`Phase:` or `MultiPhase:`")),
            _ => return Err(self.expected("`Rule:`, `Macro:` or `Phase:`")),
        };
        let start = self.take();
        match keyword {
            "MultiPhase:" => drop(self.identifier("the grammar's name")?),
            "Phases:" => {
                while *self.kind() != Kind::End {
                    if *self.kind() != Kind::Path {
                        return Err(self.expected("the name of a phase's file"));
                    }
                    file.listed.push(self.take());
                }
            }
            "Imports:" => file.imports = Some(self.java()?),
            "ControllerStarted:" | "ControllerFinished:" | "ControllerAborted:" => {
                file.hooks.push((start, self.java()?))
            }
            "Phase:" => {
                file.phases.push(Phase::new(start));
                file.phases.last_mut().expect("just pushed").name = self.identifier("the phase's name")?;
            }
            _ => {
                if file.phases.is_empty() {
                    let message = format!("`{keyword}` belongs to a phase; put `Phase:` and a name above it");
                    self.errors.push(SyntaxError { span: start.span, message });
                    file.phases.push(Phase::new(start.clone()));
                }
                self.part_of_phase(keyword, start, file.phases.last_mut().expect("there is a phase"))?;
            }
        }
        Ok(())
    }

    fn part_of_phase(&mut self, keyword: &str, start: Name, phase: &mut Phase) -> Parsed<()> {
        match keyword {
            "Input:" | "Options:" if !phase.definitions.is_empty() => {
                let message = format!("`{keyword}` must come before the phase's rules and macros");
                return Err(SyntaxError { span: start.span, message });
            }
            "Input:" => {
                while self.sees_identifier() || matches!(self.kind(), Kind::Literal(Value::Text(_))) {
                    phase.input.push(self.name("a type")?);
                }
                if self.sees(",") {
                    return Err(self.expected("only spaces between the types"));
                }
            }
            "Options:" => {
                while self.sees_identifier() {
                    let name = self.take();
                    self.expect("=", "after the option's name")?;
                    if !matches!(self.kind(), Kind::Name | Kind::Literal(Value::Boolean(_))) {
                        return Err(self.expected("the option's value"));
                    }
                    phase.options.push((name, self.take()));
                }
            }
            _ => {
                let name = self.identifier("a name")?;
                let body = match keyword {
                    "Rule:" => self.rule(),
                    "Macro:" => self.macro_body(),
                    _ => {
                        self.expect("=", "after the template's name").and_then(|()| self.literal()).map(Body::Template)
                    }
                };
                let error = body.as_ref().err().cloned();
                phase.definitions.push(Definition {
                    name,
                    body: body.unwrap_or(Body::Broken),
                    span: self.since(start.span),
                });
                return error.map_or(Ok(()), Err);
            }
        }
        Ok(())
    }

    fn rule(&mut self) -> Parsed<Body> {
        let priority = if self.eat("Priority:") { self.integer("a whole number")? } else { 0 };
        let pattern = self.pattern()?;
        self.expect("-->", "between the pattern and its actions")?;
        let mut actions = vec![self.action()?];
        while self.eat(",") {
            actions.push(self.action()?);
        }
        if self.sees(":") || self.sees("@") {
            return Err(self.expected("a comma between the actions"));
        }
        Ok(Body::Rule { priority, pattern, actions })
    }

    fn macro_body(&mut self) -> Parsed<Body> {
        let first = self.at;
        if !self.sees(":") && !self.sees("@") {
            let may_be_java = self.sees("{");
            match self.term() {
                // A brace opens either tests or Java.
                Err(_) if may_be_java => self.at = first,
                parsed => return parsed.map(Body::PatternMacro),
            }
        }
        self.action().map(Body::ActionMacro)
    }
}

impl Phase {
    fn new(name: Name) -> Self {
        Self { span: name.span, name, input: Vec::new(), options: Vec::new(), definitions: Vec::new() }
    }
}
