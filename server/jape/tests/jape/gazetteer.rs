use std::path::Path;

use postil_jape::{Document, Gazetteer, GazetteerOptions, Loader};
use postil_text::{Markup, Prose};

use crate::support::{Files, shown};

/// The problems, and then the lookups.
fn look_up(files: &[(&str, &str)], options: GazetteerOptions, markdown: &str) -> Vec<String> {
    let (sources, prose) = (Files(files), Prose::new(markdown, Markup::Markdown));
    let mut loader = Loader::new(&sources);
    let gazetteer = Gazetteer::load(&mut loader, Path::new("lists.def"), options).unwrap();
    let mut document = Document::masked(prose.masked());
    gazetteer.run(&mut document);
    loader.problems.iter().map(ToString::to_string).chain(shown(&document, 0)).collect()
}

#[test]
fn the_longest_whole_entry_at_each_start_is_found() {
    let files = [
        ("lists.def", "Lists\\A.LST :a:b\r\n"),
        ("lists/a.lst", "no\rno evidence\r\n\r\nevidence\r\nmg:majorType=unit::si= yes"),
    ];
    let found = look_up(&files, GazetteerOptions::default(), "**no**\n evidence, No nod, 5mg, no `x` evidence");
    let plain = |text| format!("{text} {{majorType:a,minorType:b}}");
    let unit = "mg {minorType:b,majorType:unit,si:yes}".to_owned();
    assert_eq!(found, [plain("no\n evidence"), plain("evidence"), unit, plain("no"), plain("evidence")]);
}

#[test]
fn case_can_be_ignored_where_it_changes_a_letters_length() {
    let options = GazetteerOptions { case_sensitive: false, ..GazetteerOptions::default() };
    let found = look_up(&[("lists.def", "a.lst:a"), ("a.lst", "ÉTÉ\nsi")], options, "ſı été");
    assert_eq!(found, ["ſı {majorType:a}", "été {majorType:a}"]);
}

#[test]
fn a_list_may_hold_regular_expressions() {
    let files = [("lists.def", "times.regex:time"), ("times.regex", "\\d+:\\d\\d [ap]m\tclock=12")];
    assert_eq!(
        look_up(&files, GazetteerOptions::default(), "At *9:30* pm, 9:30 amid"),
        ["9:30 pm {majorType:time,clock:12}"]
    );
}

#[test]
fn faulty_lists_are_explained() {
    let files =
        [("lists.def", "a.lst:a\na.lst:b\nb.lst\nc.lst:c\nd.regex:d"), ("a.lst", "10:30\nword "), ("d.regex", "(")];
    insta::assert_snapshot!(look_up(&files, GazetteerOptions::default(), "").join("\n"));
}
