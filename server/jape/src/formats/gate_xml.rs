//! GATE's own document format. Rules work on the default set; named sets and the document's features are carried over.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::sync::Arc;

use postil_text::{Offsets, Span, Unit};
use quick_xml::escape::{escape, unescape};
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};
use rustc_hash::FxHashMap;

use super::Part;
use crate::{Document, Foreign, Symbol, Value};

type Features = Vec<(Symbol, Value<'static>)>;
type Set = Vec<(Symbol, Span, Features)>;

#[derive(Default)]
pub struct GateDocument {
    pub text: String,
    features: Features,
    /// The default set has no name.
    sets: Vec<(String, Set)>,
}

impl GateDocument {
    pub fn plain(text: String) -> Self {
        Self { text, ..Self::default() }
    }

    /// A failure gives its line.
    pub fn read(xml: &str) -> Result<Self, (usize, String)> {
        let mut parser = Parser::default();
        let mut reader = Reader::from_str(xml);
        reader.config_mut().expand_empty_elements = true;
        match parser.parse(&mut reader) {
            Ok(()) => Ok(parser.document),
            Err(error) => {
                let before = xml.bytes().take(reader.buffer_position() as usize);
                Err((1 + before.filter(|&byte| byte == b'\n').count(), error.to_string()))
            }
        }
    }

    /// The default set, unless it is empty.
    pub fn annotated(&self) -> Option<Document<'_>> {
        let mut document = Document::new(&self.text);
        for (kind, span, features) in self.sets.iter().filter(|(name, _)| name.is_empty()).flat_map(|(_, set)| set) {
            document.add(*kind, *span, borrowed(features));
        }
        (document.next_id() > 0).then_some(document)
    }

    /// The document, with the parts' annotations as its default set.
    pub fn write(&self, parts: &[Part]) -> String {
        let mut writer = Writer {
            offsets: Offsets::new(&self.text, Unit::Utf16),
            nodes: BTreeSet::new(),
            sets: String::new(),
            id: 0,
        };
        writer.sets += "<AnnotationSet>\n";
        for part in parts {
            part.annotations()
                .for_each(|(id, span)| writer.annotation(part.document[id].kind, span, part.document.features(id)));
        }
        for (name, set) in self.sets.iter().filter(|(name, _)| !name.is_empty()) {
            writer.sets += &format!("</AnnotationSet>\n<AnnotationSet Name=\"{}\">\n", escaped(name));
            set.iter().for_each(|(kind, span, features)| writer.annotation(*kind, *span, borrowed(features)));
        }

        let mut xml = String::from(
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<GateDocument version=\"3\">\n<GateDocumentFeatures>\n",
        );
        write_features(&mut xml, borrowed(&self.features));
        xml += "</GateDocumentFeatures>\n<TextWithNodes>";
        let mut written = 0;
        for &node in &writer.nodes {
            xml += &format!("{}<Node id=\"{}\"/>", escaped(&self.text[written..node]), writer.offsets.to_units(node));
            written = node;
        }
        xml + &escaped(&self.text[written..])
            + "</TextWithNodes>\n"
            + &writer.sets
            + "</AnnotationSet>\n</GateDocument>\n"
    }
}

fn borrowed(features: &Features) -> impl Iterator<Item = (Symbol, Value<'_>)> {
    features.iter().map(|(name, value)| (*name, value.borrowed()))
}

type Failure = Box<dyn std::error::Error>;

#[derive(Default)]
struct Parser {
    document: GateDocument,
    nodes: FxHashMap<String, usize>,
    /// The text since the last element began.
    content: String,
    feature_name: String,
    value_class: String,
    features: Features,
}

fn attribute(element: &BytesStart, name: &str) -> Result<String, Failure> {
    let found =
        element.try_get_attribute(name)?.map(|found| found.normalized_value(XmlVersion::Implicit1_0)).transpose()?;
    Ok(found.unwrap_or_default().into_owned())
}

impl Parser {
    fn parse(&mut self, reader: &mut Reader<&[u8]>) -> Result<(), Failure> {
        let mut is_gate = false;
        loop {
            match reader.read_event()? {
                Event::Start(element) if element.name().as_ref() == "GateDocument" => is_gate = true,
                Event::Start(_) | Event::Eof if !is_gate => {
                    return Err("this is not GATE XML, which starts with <GateDocument>".into());
                }
                Event::Start(element) => self.open(&element)?,
                Event::End(element) if element.name().as_ref() == "GateDocument" => return Ok(()),
                Event::End(element) => self.close(element.name().as_ref()),
                Event::Text(text) => self.content += &text.xml10_content(),
                Event::CData(text) => self.content += &text.xml10_content(),
                Event::GeneralRef(name) => self.content += &unescape(&format!("&{};", &*name))?,
                Event::Eof => return Err("the file ends before </GateDocument>".into()),
                _ => {}
            }
        }
    }

    fn open(&mut self, element: &BytesStart) -> Result<(), Failure> {
        match element.name().as_ref() {
            "Node" => {
                self.nodes.insert(attribute(element, "id")?, self.content.len());
                return Ok(());
            }
            "AnnotationSet" => self.document.sets.push((attribute(element, "Name")?, Vec::new())),
            "Annotation" => {
                let node = |name| -> Result<usize, Failure> {
                    let id = attribute(element, name)?;
                    Ok(*self.nodes.get(&id).ok_or_else(|| format!("the {name} {id:?} is not in the text"))?)
                };
                let span = Span::new(node("StartNode")?, node("EndNode")?);
                self.document.text.get(span.range()).ok_or("this annotation ends before it starts")?;
                let (_, set) = self.document.sets.last_mut().ok_or("this annotation is in no set")?;
                set.push((Symbol::new(&attribute(element, "Type")?), span, Vec::new()));
                self.features.clear();
            }
            "TextWithNodes" if !self.document.text.is_empty() => return Err("the document has a second text".into()),
            "Value" => self.value_class = attribute(element, "className")?,
            _ => {}
        }
        self.content.clear();
        Ok(())
    }

    fn close(&mut self, element: &str) {
        match element {
            "TextWithNodes" => self.document.text = std::mem::take(&mut self.content),
            "Name" => self.feature_name = std::mem::take(&mut self.content),
            "Value" => self.features.push((Symbol::new(&self.feature_name), typed(&self.value_class, &self.content))),
            "GateDocumentFeatures" => self.document.features = std::mem::take(&mut self.features),
            "Annotation" => {
                if let Some((_, _, features)) = self.document.sets.last_mut().and_then(|(_, set)| set.last_mut()) {
                    *features = std::mem::take(&mut self.features);
                }
            }
            _ => {}
        }
    }
}

fn typed(class: &str, text: &str) -> Value<'static> {
    let known = match class {
        "" | "java.lang.String" => Some(text.to_owned().into()),
        "java.lang.Long" => text.parse().ok().map(Value::Integer),
        "java.lang.Double" => text.parse().ok().map(Value::Decimal),
        "java.lang.Boolean" => text.parse().ok().map(Value::Boolean),
        _ => None,
    };
    known.unwrap_or_else(|| Value::Foreign(Arc::new(Foreign { class: Some(class.into()), text: text.into() })))
}

struct Writer {
    offsets: Offsets,
    nodes: BTreeSet<usize>,
    sets: String,
    id: usize,
}

impl Writer {
    fn annotation<'v>(&mut self, kind: Symbol, span: Span, features: impl Iterator<Item = (Symbol, Value<'v>)>) {
        self.nodes.extend([span.start, span.end]);
        let (id, kind, start, end) =
            (self.id, escaped(kind.name()), self.offsets.to_units(span.start), self.offsets.to_units(span.end));
        let _ = writeln!(self.sets, r#"<Annotation Id="{id}" Type="{kind}" StartNode="{start}" EndNode="{end}">"#);
        write_features(&mut self.sets, features);
        self.sets += "</Annotation>\n";
        self.id += 1;
    }
}

fn write_features<'v>(xml: &mut String, features: impl Iterator<Item = (Symbol, Value<'v>)>) {
    const STRING: &str = "java.lang.String";
    for (name, value) in features {
        let class = escaped(match &value {
            Value::Text(_) => STRING,
            Value::Integer(_) => "java.lang.Long",
            Value::Decimal(_) => "java.lang.Double",
            Value::Boolean(_) => "java.lang.Boolean",
            Value::Foreign(foreign) => foreign.class.as_deref().unwrap_or(STRING),
        });
        let (name, value) = (escaped(name.name()), escaped(&value.to_string()));
        let _ = writeln!(
            xml,
            r#"<Feature><Name className="{STRING}">{name}</Name><Value className="{class}">{value}</Value></Feature>"#
        );
    }
}

/// What XML cannot hold becomes a space, so offsets stay. A bare carriage return would be read as a line feed.
fn escaped(text: &str) -> String {
    let is_illegal =
        |character| matches!(character, '\0'..='\x08' | '\x0b' | '\x0c' | '\x0e'..='\x1f' | '\u{fffe}' | '\u{ffff}');
    escape(text.replace(is_illegal, " ")).replace('\r', "&#13;")
}
