//! The right-hand side of a rule.

use super::cursor::{Parsed, Parser};
use super::lexer::Kind;
use super::{Action, ActionKind, Item, Java, Name, SyntaxError, Target};

impl Parser<'_> {
    pub(super) fn action(&mut self) -> Parsed<Action> {
        let first = self.span();
        let kind = if self.sees("{") {
            ActionKind::Java(None, self.java()?)
        } else if self.eat("@") {
            self.extension()?
        } else if self.sees(":") {
            match self.labelled()? {
                (label, Some(kind)) => ActionKind::Make { label, kind, items: self.items()? },
                (label, None) if self.sees("{") => ActionKind::Java(Some(label), self.java()?),
                _ => return Err(self.expected("a dot and the type of annotation to make")),
            }
        } else {
            ActionKind::Macro(self.identifier("an action, such as :label.Type = {}")?)
        };
        Ok(Action { kind, span: self.since(first) })
    }

    fn extension(&mut self) -> Parsed<ActionKind> {
        if self.eat("remove") {
            Ok(ActionKind::Remove(self.target()?))
        } else if self.eat("set") {
            Ok(ActionKind::Set(self.target()?, self.items()?))
        } else {
            Err(self.expected("`remove` or `set` after `@`"))
        }
    }

    fn target(&mut self) -> Parsed<Target> {
        if self.sees(":") {
            return self.labelled().map(|(label, kind)| Target { label, kind, within: false });
        }
        let kind = Some(self.name("a label, such as :match")?);
        self.expect("within", "after the type")?;
        Ok(Target { label: self.label()?, kind, within: true })
    }

    fn label(&mut self) -> Parsed<Name> {
        self.expect(":", "and a label")?;
        self.identifier("a label")
    }

    /// `:label` or `:label.Type`
    fn labelled(&mut self) -> Parsed<(Name, Option<Name>)> {
        Ok((self.label()?, self.eat(".").then(|| self.name("a type of annotation")).transpose()?))
    }

    fn items(&mut self) -> Parsed<Vec<Item>> {
        self.expect("=", "before the features")?;
        self.expect("{", "before the features")?;
        let mut items = Vec::new();
        while !self.eat("}") {
            items.push(self.item()?);
            self.eat(",");
        }
        Ok(items)
    }

    fn item(&mut self) -> Parsed<Item> {
        if self.sees(":") {
            return self.labelled().map(|(label, kind)| Item::CopyAll { label, kind });
        }
        let feature = self.name("a feature's name or `}`")?;
        self.expect("=", "after the feature's name")?;
        if !self.sees(":") {
            return Ok(Item::Literal(feature, self.literal()?));
        }
        let (label, kind) = self.labelled()?;
        let property =
            self.property()?.ok_or_else(|| self.expected("what to copy, as in :x.Token.kind or :x@string"))?;
        Ok(Item::Copy { feature, label, kind, property })
    }

    pub(super) fn java(&mut self) -> Parsed<Java> {
        let first = self.span();
        self.expect("{", "to open a block of Java")?;
        let (inside, mut open) = (self.at, 1);
        while open > 0 {
            if *self.kind() == Kind::End || (self.sees("Rule:") && self.text_ahead(0) == "Rule:") {
                self.at = inside;
                return Err(SyntaxError { span: first, message: "this brace is never closed".into() });
            }
            open += i32::from(self.sees("{")) - i32::from(self.sees("}"));
            self.at += 1;
        }
        Ok(Java { span: self.since(first), is_empty: self.at == inside + 1 })
    }
}
