//! The one model that every format is read into.

use postil_text::Span;

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Document {
    pub id: String,
    pub text: String,
    pub annotations: Vec<Annotation>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Annotation {
    /// In bytes, and at least one. Several make a discontinuous mention.
    pub pieces: Vec<Span>,
    /// As the file has it: `Disease`, `Species`.
    pub label: String,
    /// As the file has them, with or without a prefix: `D003866`, `MESH:D003866`, `9606`.
    pub concepts: Vec<String>,
}

impl Annotation {
    /// From the first piece to the last.
    pub fn span(&self) -> Span {
        let (starts, ends) = (self.pieces.iter().map(|piece| piece.start), self.pieces.iter().map(|piece| piece.end));
        Span::new(starts.min().unwrap_or_default(), ends.max().unwrap_or_default())
    }
}

/// The ids in a cell such as `D058186|D017093`. A dash or `-1` means that the annotator found none.
pub(crate) fn concept_ids(cell: &str) -> Vec<String> {
    let ids = cell.split(['|', ';', '+', ',']).map(str::trim);
    ids.filter(|id| !["", "-", "-1", "None"].contains(id)).map(str::to_owned).collect()
}

/// An annotation as a file gives it: its offsets are in some unit, and it quotes its text.
pub(crate) struct Quoted {
    pub annotation: Annotation,
    pub quote: String,
    pub line: Option<usize>,
}

const MAX_DRIFT: usize = 16;

/// How many units a character takes: as code points, bytes, UTF-16, and with CRLF as one.
const UNITS: [fn(char) -> usize; 4] =
    [|_| 1, char::len_utf8, char::len_utf16, |character| usize::from(character != '\r')];

/// Turns offsets into bytes, by the unit that fits the most quotes. Producers tidy their quotes ("TNF-a" for
/// "TNF-α"), so only offsets outside the text, or over a quarter of misses, are an error, with a line if known.
/// A quote that lies a few places from its offsets is no miss.
pub(crate) fn anchor(text: &str, quoted: &[Quoted]) -> Result<Vec<Annotation>, (Option<usize>, String)> {
    let mut best: Option<(usize, Vec<Option<Annotation>>)> = None;
    let fits = |(one, own): &(&Quoted, &Option<Annotation>)| {
        let essence = |text: &str| text.chars().filter(char::is_ascii_alphanumeric).collect::<String>();
        let read = |own: &Annotation| own.pieces.iter().map(|&piece| &text[piece]).collect::<String>();
        own.as_ref()
            .map(read)
            .is_some_and(|read| read == one.quote || essence(&read) == essence(&one.quote) && read.trim() == read)
    };
    for width in UNITS {
        let mut bytes: Vec<usize> = Vec::with_capacity(text.len() + 1);
        text.char_indices().for_each(|(at, character)| bytes.extend(std::iter::repeat_n(at, width(character))));
        bytes.push(text.len());
        let in_bytes = |piece: &Span| {
            Some(Span::new(*bytes.get(piece.start)?, *bytes.get(piece.end)?)).filter(|s| s.start < s.end)
        };
        let read = quoted.iter().map(|Quoted { annotation, .. }| {
            Some(Annotation {
                pieces: annotation.pieces.iter().map(in_bytes).collect::<Option<_>>()?,
                ..annotation.clone()
            })
        });
        let read: Vec<_> = read.collect();
        let fitting = quoted.iter().zip(&read).filter(fits).count();
        if best.as_ref().is_none_or(|(most, _)| fitting > *most) {
            best = Some((fitting, read));
        }
        if fitting == quoted.len() {
            break;
        }
    }
    let (mut fitting, mut read) = best.unwrap_or_default();
    for (one, own) in quoted.iter().zip(&mut read) {
        if fitting < quoted.len()
            && !fits(&(one, own))
            && let annotation = own.as_ref().unwrap_or(&one.annotation)
            && let [piece] = annotation.pieces[..]
            && let Some(found) = nearby(text, piece, &one.quote)
        {
            *own = Some(Annotation { pieces: vec![found], ..annotation.clone() });
            fitting += 1;
        }
    }
    let is_wrong =
        |pair: &(&Quoted, &Option<Annotation>)| pair.1.is_none() || fitting * 4 < quoted.len() * 3 && !fits(pair);
    if let Some((wrong, _)) = quoted.iter().zip(&read).find(is_wrong) {
        let span = wrong.annotation.span();
        return Err((
            wrong.line,
            format!("the text from {} to {} is not what the annotation quotes", span.start, span.end),
        ));
    }
    Ok(read.into_iter().flatten().collect())
}

/// PubTator Central's offsets drift by a few places after characters that it has respelled.
fn nearby(text: &str, span: Span, quote: &str) -> Option<Span> {
    let start = text.floor_char_boundary(span.start.saturating_sub(MAX_DRIFT));
    let found =
        text[start..text.ceil_char_boundary(span.end.max(start).saturating_add(MAX_DRIFT))].match_indices(quote);
    let near = found.map(|(at, _)| start + at).filter(|at| at.abs_diff(span.start) <= MAX_DRIFT);
    let nearest = near.min_by_key(|at| at.abs_diff(span.start))?;
    Some(Span::new(nearest, nearest + quote.len())).filter(|_| !quote.is_empty())
}

pub(crate) fn located(path: &std::path::Path, (line, message): (Option<usize>, String)) -> postil_files::FileError {
    postil_files::FileError { line, ..postil_files::FileError::new(path, message) }
}
