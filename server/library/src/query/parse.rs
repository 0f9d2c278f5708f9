//! The grammar of PubMed's query language: brackets, operators, quotes and tags.

use std::iter::Peekable;
use std::str::FromStr;

use super::QueryError;
use super::term::{Result, Term, TextField, phrase, tagged, untagged, years};

const MAX_DEPTH: usize = 32;
const MAX_TERMS: usize = 2000;
const QUOTES: [char; 3] = ['"', '“', '”'];

/// A parsed query. As in PubMed, operators apply from left to right.
#[derive(Debug, Clone, PartialEq)]
pub struct Query(pub(super) Node<Term>);

#[derive(Debug, Clone, PartialEq)]
pub(super) enum Node<T> {
    Leaf(T),
    /// Starts from no papers, so the first operator is OR.
    Chain(Vec<(Operator, Node<T>)>),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Operator {
    And,
    Or,
    Not,
}

#[derive(Debug, PartialEq)]
enum Token<'a> {
    Open,
    Close,
    Operator(Operator),
    Word(&'a str),
    Quoted(&'a str),
    Tag(&'a str),
}

type Tokens<'a> = Peekable<std::vec::IntoIter<Token<'a>>>;

impl FromStr for Query {
    type Err = QueryError;

    fn from_str(text: &str) -> std::result::Result<Self, QueryError> {
        let query = tokens(text).and_then(|mut tokens| {
            let node = chain(&mut tokens, 0)?;
            tokens.next().map_or(Ok(Self(node)), |_| Err("a \")\" has no \"(\" before it".into()))
        });
        query.map_err(QueryError::Syntax)
    }
}

fn tokens(mut text: &str) -> Result<Tokens<'_>> {
    let (mut tokens, mut terms) = (Vec::new(), 0);
    while let Some(first) = text.trim_start().chars().next() {
        text = text.trim_start();
        let after = &text[first.len_utf8()..];
        let token;
        (token, text) = match first {
            '(' => (Token::Open, after),
            ')' => (Token::Close, after),
            '[' => after.split_once(']').map(|(tag, rest)| (Token::Tag(tag), rest)).ok_or("a \"[\" is never closed")?,
            ']' => return Err("a \"]\" has no \"[\" before it".into()),
            _ if QUOTES.contains(&first) => {
                let (quoted, rest) = after.split_once(QUOTES).ok_or("a quote is never closed")?;
                (Token::Quoted(quoted), rest)
            }
            _ => {
                let (word, rest) = text.split_at(word_length(text));
                // Between words, "and" may be part of a heading. Beside a tag, a bracket or a quote it cannot be.
                let follows_term = matches!(tokens.last(), Some(Token::Tag(_) | Token::Close | Token::Quoted(_)));
                let is =
                    |name: &str| word == name || ((follows_term || name != "AND") && word.eq_ignore_ascii_case(name));
                let operators = [("AND", Operator::And), ("OR", Operator::Or), ("NOT", Operator::Not)];
                let operator = operators.into_iter().find(|(name, _)| is(name));
                (operator.map_or(Token::Word(word), |(_, operator)| Token::Operator(operator)), rest)
            }
        };
        if let Token::Word(text) | Token::Quoted(text) = token {
            terms += text.split_whitespace().count().max(1);
        }
        if terms > MAX_TERMS {
            return Err(format!("it has more than {MAX_TERMS} words"));
        }
        tokens.push(token);
    }
    Ok(tokens.into_iter().peekable())
}

/// A DOI may have brackets of its own, as in `10.1016/s0140-6736(05)67394-1`.
fn word_length(text: &str) -> usize {
    let mut depth = 0;
    let end = text.char_indices().find(|&(at, character)| match character {
        '(' if depth > 0 || crate::read::doi(&text[..at]).is_some() => {
            depth += 1;
            false
        }
        ')' if depth > 0 => {
            depth -= 1;
            false
        }
        _ => character.is_whitespace() || "()[]".contains(character) || QUOTES.contains(&character),
    });
    end.map_or(text.len(), |(at, _)| at)
}

fn chain(tokens: &mut Tokens, depth: usize) -> Result<Node<Term>> {
    if depth > MAX_DEPTH {
        return Err(format!("brackets are nested more than {MAX_DEPTH} deep"));
    }
    let mut steps = vec![(Operator::Or, operand(tokens, depth)?)];
    while !matches!(tokens.peek(), None | Some(Token::Close)) {
        let mut take = |operator| tokens.next_if_eq(&Token::Operator(operator)).map(|_| operator);
        let operator = take(Operator::Or).unwrap_or_else(|| {
            take(Operator::And);
            take(Operator::Not).unwrap_or(Operator::And)
        });
        steps.push((operator, operand(tokens, depth)?));
    }
    Ok(Node::Chain(steps))
}

fn operand(tokens: &mut Tokens, depth: usize) -> Result<Node<Term>> {
    let (text, is_quoted) = match tokens.next() {
        Some(Token::Open) => {
            let inside = chain(tokens, depth + 1)?;
            tokens.next().ok_or("a \"(\" is never closed")?;
            return Ok(inside);
        }
        Some(Token::Quoted(text)) => (text.to_owned(), true),
        Some(Token::Word(first)) => {
            let mut words = vec![first];
            while let Some(Token::Word(word)) = tokens.next_if(|token| matches!(token, Token::Word(_))) {
                words.push(word);
            }
            (words.join(" "), false)
        }
        Some(Token::Tag(tag)) => return Err(format!("[{tag}] must come straight after a word or a phrase")),
        Some(Token::Operator(Operator::Not)) => return Err("NOT needs a term before it; all[sb] is every paper".into()),
        Some(Token::Operator(_)) => return Err("AND and OR need a term on each side".into()),
        Some(Token::Close) | None => return Err("a term is missing".into()),
    };
    let term = match tokens.next_if(|token| matches!(token, Token::Tag(_))) {
        Some(Token::Tag(tag)) => date_range(tagged(&text, tag)?, tokens)?,
        _ if is_quoted => Term::Text(TextField::Any, phrase(&text)?),
        _ => return untagged(&text),
    };
    Ok(Node::Leaf(term))
}

/// PubMed's search builder writes a range as `"1966"[dp] : "1985"[dp]`.
fn date_range(start: Term, tokens: &mut Tokens) -> Result<Term> {
    let Term::Years(first, _) = start else { return Ok(start) };
    if tokens.next_if_eq(&Token::Word(":")).is_none() {
        return Ok(start);
    }
    match (tokens.next(), tokens.next()) {
        (Some(Token::Word(end) | Token::Quoted(end)), Some(Token::Tag(_))) => years(&format!("{first}:{end}")),
        _ => Err("a range of years needs its end, as in 1966:1985[dp]".into()),
    }
}
