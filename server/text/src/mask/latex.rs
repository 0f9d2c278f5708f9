//! LaTeX, read without expanding it. An unknown command's arguments are taken for prose.

use super::{Mask, symbols};

/// Commands whose arguments are keys, paths, lengths or definitions. So is any with `cite` in its name.
const NOT_PROSE: &str = "addbibresource addtolength autoref bibitem bibliography bibliographystyle cline Cref cref \
    DeclareMathOperator def definecolor documentclass doi email eqref gls graphicspath hspace hypersetup include \
    includegraphics input lstinline nameref newcommand newenvironment newtheorem num pageref pagestyle path providecommand \
    qty ref renewcommand setcounter setlength SI si texttt url usepackage vref vspace";
/// Commands that print nothing, so a mention runs on across them.
const SILENT: &str = "bf bfseries centering em footnotesize huge index it itshape label Large large noindent normalsize \
    protect rm sc scriptsize scshape sf small tiny xspace";
/// Commands whose first argument is not prose, though the next is.
const PROSE_SECOND: &str = "color colorbox foreignlanguage href textcolor";
/// Commands that start a paragraph, and end it with their argument.
const BLOCKS: &str = "abstract author caption chapter item keywords maketitle paragraph par part section subparagraph \
    subsection subsubsection title";
const OPAQUE_ENVIRONMENTS: &str = "algorithmic align alignat comment displaymath eqnarray equation flalign gather lstlisting \
    math minted multline thebibliography tikzpicture Verbatim verbatim";

fn listed(names: &str, name: &str) -> bool {
    names.split(' ').any(|known| known == name)
}

pub(super) fn mask(source: &str, mask: &mut Mask, skipped_commands: &[String]) {
    let mut reader = Reader { source, mask, skipped_commands, at: 0, groups: Vec::new() };
    while let Some(skip) = source.as_bytes()[reader.at..].iter().position(|byte| b"\\%${}~&".contains(byte)) {
        reader.at += skip;
        reader.special();
    }
}

struct Reader<'a> {
    source: &'a str,
    mask: &'a mut Mask,
    skipped_commands: &'a [String],
    at: usize,
    /// For each open brace, whether closing it ends a paragraph.
    groups: Vec<bool>,
}

impl<'a> Reader<'a> {
    fn rest(&self) -> &'a str {
        &self.source[self.at..]
    }

    fn eat(&mut self, text: &str) -> bool {
        let found = self.rest().starts_with(text);
        self.at += if found { text.len() } else { 0 };
        found
    }

    fn special(&mut self) {
        let start = self.at;
        self.at += 1;
        match self.source.as_bytes()[start] {
            b'\\' => self.command(start),
            b'%' => {
                self.at += self.rest().find(['\r', '\n']).unwrap_or(self.rest().len());
                self.mask.hide(start..self.at);
            }
            b'$' if self.eat("$") => self.maths(start, "$$"),
            b'$' => self.maths(start, "$"),
            b'{' => {
                self.groups.push(false);
                self.mask.hide(start..self.at);
            }
            b'}' => {
                self.mask.hide(start..self.at);
                if self.groups.pop() == Some(true) {
                    self.mask.cut(self.at);
                }
            }
            b'&' => self.end_block(start),
            _ => self.mask.blank(start..self.at),
        }
    }

    fn command(&mut self, start: usize) {
        let letters = self.rest().bytes().take_while(u8::is_ascii_alphabetic).count();
        let length = if letters > 0 { letters } else { self.rest().chars().next().map_or(0, char::len_utf8) };
        let name = &self.rest()[..length];
        self.at += length;
        if let Some(text) = symbols::symbol(name) {
            // As in TeX, the space after the name only ends the name.
            let _ = self.eat("{}") || self.eat(" ");
            return self.mask.substitute(start..self.at, text);
        }
        if let Some(accent) = symbols::accent(name) {
            return self.accented(start, accent);
        }
        match name {
            "%" | "&" | "_" | "#" | "$" | "{" | "}" => self.mask.substitute(start..self.at, name),
            "(" => self.maths(start, "\\)"),
            "[" => self.maths(start, "\\]"),
            "-" | "/" | "@" | "!" => self.mask.hide(start..self.at),
            "\\" => {
                self.argument('[', ']');
                self.end_block(start);
            }
            "begin" | "end" => self.environment(start, name == "begin"),
            "ensuremath" => {
                let formula = self.argument('{', '}').unwrap_or_default();
                self.mask.maths(start..self.at, formula);
            }
            "iffalse" => self.opaque_through(start, "\\fi"),
            "verb" => self.verbatim(start),
            _ if letters == 0 => self.mask.blank(start..self.at),
            _ => self.named_command(start, name),
        }
    }

    fn named_command(&mut self, start: usize, name: &str) {
        self.eat("*");
        if name.contains("cite") || listed(NOT_PROSE, name) || self.skipped_commands.iter().any(|own| own == name) {
            self.arguments();
            self.mask.block(start..self.at);
        } else if listed(SILENT, name) {
            if matches!(name, "label" | "index") {
                self.argument('{', '}');
            }
            self.mask.hide(start..self.at);
        } else if listed(PROSE_SECOND, name) {
            self.argument('[', ']');
            self.argument('{', '}');
            self.mask.hide(start..self.at);
        } else if listed(BLOCKS, name) {
            self.argument('[', ']');
            if self.eat("{") {
                self.groups.push(true);
            }
            self.end_block(start);
        } else {
            while self.argument('[', ']').is_some() {}
            if self.eat("{}") || !self.rest().starts_with('{') {
                // The author's own macro: it prints something, and we cannot know what.
                self.mask.block(start..self.at);
            } else if name.starts_with("footnote") {
                self.mask.blank(start..self.at);
            } else {
                self.mask.hide(start..self.at);
            }
        }
    }

    fn accented(&mut self, start: usize, accent: char) {
        self.eat(" ");
        let braced = self.eat("{");
        self.eat("\\");
        let Some(letter) = self.rest().chars().next().filter(char::is_ascii_alphabetic) else {
            return self.mask.blank(start..self.at);
        };
        self.at += 1;
        let _ = braced && self.eat("}");
        self.mask.substitute(start..self.at, &format!("{letter}{accent}"));
    }

    fn environment(&mut self, start: usize, begins: bool) {
        let name = self.argument('{', '}').unwrap_or_default();
        if name == "document" {
            let outside = if begins { 0..self.at } else { start..self.source.len() };
            self.at = outside.end;
            self.groups.clear();
            self.mask.block(outside);
        } else if begins && listed(OPAQUE_ENVIRONMENTS, name.trim_end_matches('*')) {
            self.opaque_through(start, &format!("\\end{{{name}}}"));
        } else {
            if begins {
                self.arguments();
            }
            self.end_block(start);
        }
    }

    fn opaque_through(&mut self, start: usize, end: &str) {
        let rest = self.rest();
        let mut ends = rest.match_indices(end).map(|(at, _)| at + end.len());
        // `\fi` does not end at `\figurename`.
        let is_whole =
            |&at: &usize| end.ends_with('}') || !rest[at..].starts_with(|next: char| next.is_ascii_alphabetic());
        self.at += ends.find(is_whole).unwrap_or(rest.len());
        self.mask.block(start..self.at);
    }

    fn verbatim(&mut self, start: usize) {
        self.eat("*");
        let mut characters = self.rest().char_indices();
        if let Some((_, delimiter)) = characters.next() {
            let end = characters.find(|&(_, other)| other == delimiter || other == '\n');
            self.at += end.map_or(self.rest().len(), |(at, last)| at + last.len_utf8());
        }
        self.mask.block(start..self.at);
    }

    fn maths(&mut self, start: usize, closer: &str) {
        let formula = self.until(closer, |rest| rest.starts_with(closer.as_bytes()));
        self.mask.maths(start..self.at, formula);
    }

    fn arguments(&mut self) {
        while [('{', '}'), ('[', ']'), ('<', '>')].iter().any(|&(open, close)| self.argument(open, close).is_some()) {}
    }

    fn argument(&mut self, open: char, close: char) -> Option<&'a str> {
        self.rest().starts_with(open).then_some(())?;
        self.at += 1;
        let mut depth = 1usize;
        Some(self.until(close.encode_utf8(&mut [0; 4]), |rest| {
            depth = depth + usize::from(rest[0] == open as u8) - usize::from(rest[0] == close as u8);
            depth == 0
        }))
    }

    /// Steps past the next unescaped `closer` and gives the text before it. One that is not typed yet costs only the rest of
    /// its paragraph.
    fn until(&mut self, closer: &str, mut closes: impl FnMut(&[u8]) -> bool) -> &'a str {
        let rest = self.rest();
        let bytes = rest.as_bytes();
        let mut length = 0;
        while length < bytes.len() && !bytes[length..].starts_with(b"\n\n") && !bytes[length..].starts_with(b"\n\r\n") {
            if closes(&bytes[length..]) {
                self.at += closer.len();
                break;
            }
            let escapes = bytes[length] == b'\\' && bytes.get(length + 1).is_some_and(u8::is_ascii_punctuation);
            length += 1 + usize::from(escapes);
        }
        self.at += length;
        &rest[..length]
    }

    fn end_block(&mut self, start: usize) {
        self.mask.blank(start..self.at);
        self.mask.cut(start);
    }
}
