//! The store against a plain map of what it should hold.

use std::collections::BTreeMap;
use std::io::{self, Cursor, Read};

use fastrand::Rng;
use postil_library::{AddError, Import, Input, Library, Selection, Writer};

const IDS: [&str; 6] = ["D006801", "D008274", "D008881", "D005395", "D011433", "D001809"];

#[derive(Clone)]
struct Expected {
    year: u16,
    retracted: bool,
    ids: Vec<&'static str>,
}

type Model = BTreeMap<u32, Expected>;

fn stream(name: &str, text: &str) -> Input<'static> {
    Input::stream(name, Cursor::new(text.to_owned()))
}

fn random_update(random: &mut Rng, size: usize, model: &mut Model) -> String {
    let mut xml = String::from("<PubmedArticleSet>");
    for _ in 0..size {
        let pmid = random.u32(1..3000);
        if random.u8(..10) == 0 {
            model.remove(&pmid);
            xml += &format!("<DeleteCitation><PMID>{pmid}</PMID></DeleteCitation>");
            continue;
        }
        let ids: Vec<_> =
            IDS.into_iter().zip(1..).filter(|&(_, odds)| random.u8(..odds) == 0).map(|(id, _)| id).collect();
        let paper = Expected { year: random.u16(1980..1990), retracted: random.u8(..20) == 0, ids };
        let heading = |id| format!("<MeshHeading><DescriptorName UI='{id}'/></MeshHeading>");
        xml += &format!(
            "<PubmedArticle><MedlineCitation><PMID>{pmid}</PMID><DateRevised><Year>2020</Year></DateRevised>\
             <Article><ArticleTitle>Of {year}</ArticleTitle><ArticleDate><Year>{year}</Year></ArticleDate></Article>\
             <CommentsCorrectionsList><CommentsCorrections RefType='{}'/></CommentsCorrectionsList>\
             <MeshHeadingList>{}</MeshHeadingList></MedlineCitation></PubmedArticle>",
            if paper.retracted { "RetractionIn" } else { "CommentIn" },
            paper.ids.iter().map(heading).collect::<String>(),
            year = paper.year,
        );
        model.insert(pmid, paper);
    }
    xml + "</PubmedArticleSet>"
}

fn check(library: &Library, papers: &Selection, model: &Model, is_in: impl Fn(&Expected) -> bool) {
    let having = |ids: &[&str]| -> Vec<(u16, u32)> {
        let papers = model.iter().filter(|(_, paper)| is_in(paper) && ids.iter().all(|id| paper.ids.contains(id)));
        papers.map(|(&pmid, paper)| (paper.year, pmid)).collect()
    };
    assert_eq!(papers.len(), having(&[]).len());
    let concept = |id| library.concept(&format!("MESH:{id}")).unwrap();
    for a in IDS {
        let mut expected = having(&[a]);
        assert_eq!([papers.count(concept(a)), papers.counts()[concept(a).index()] as usize], [expected.len(); 2]);
        expected.sort_by(|a, b| b.cmp(a));
        let newest = papers.with(&[concept(a)]).newest(5);
        assert!(newest.iter().map(|paper| paper.pmid().unwrap()).eq(expected.iter().take(5).map(|paper| paper.1)));
        let shared = IDS.into_iter().filter(|&b| b != a).map(|b| (concept(b), having(&[a, b]).len() as u32));
        let shared: BTreeMap<_, _> = shared.filter(|&(_, papers)| papers > 0).collect();
        assert_eq!(papers.neighbours(concept(a)), Vec::from_iter(shared));
    }
}

#[test]
fn counts_stay_right_and_segments_few_through_many_updates() {
    let (folder, vocabulary) = (tempfile::tempdir().unwrap(), postil_mesh::builtin());
    let (mut random, mut model) = (Rng::with_seed(4), Model::new());
    let mut writer = Writer::open(folder.path()).unwrap();
    let mut first = None;
    for day in 0..40 {
        let update = random_update(&mut random, if day == 0 { 4000 } else { 100 }, &mut model);
        writer.add(stream("update", &update), &Import::new(&vocabulary)).unwrap();
        if day % 7 == 3 {
            let lost = random_update(&mut random, 1500, &mut model.clone());
            assert!(writer.add(stream("cut", &lost[..lost.len() - 9]), &Import::new(&vocabulary)).is_err());
        }
        writer.commit().unwrap();
        let library = Library::open(folder.path()).unwrap();
        check(&library, &library.all(), &model, |_| true);
        for year in [1981, 1987] {
            check(&library, &library.all().unretracted().until(year), &model, |one| !one.retracted && one.year <= year);
        }
        let by_title = library.select(&"1985[ti]".parse().unwrap(), &vocabulary).unwrap();
        check(&library, &by_title, &model, |paper| paper.year == 1985);
        first.get_or_insert_with(|| (Library::open(folder.path()).unwrap(), model.clone()));
    }
    assert!(folder.path().join("data").read_dir().unwrap().count() < 16);
    // A snapshot stays whole after its files have been merged away.
    let (library, model) = first.unwrap();
    assert!(library.is_stale());
    check(&library, &library.select(&"1985[ti]".parse().unwrap(), &vocabulary).unwrap(), &model, |one| {
        one.year == 1985
    });
}

struct Failing;

impl Read for Failing {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        Err(io::Error::other("the checksum is wrong"))
    }
}

#[test]
fn a_new_baseline_replaces_the_old_and_spares_the_users_own_records() {
    let (folder, vocabulary) = (tempfile::tempdir().unwrap(), postil_mesh::builtin());
    let under = |source: &str| Import { source: Some(source.into()), ..Import::new(&vocabulary) };
    let mut writer = Writer::open(folder.path()).unwrap();
    writer.add(stream("old1", "PMID- 1\n\nPMID- 2\n"), &under("old")).unwrap();
    writer.add(stream("mine", "PMID- 3\n"), &Import::new(&vocabulary)).unwrap();
    writer.add(stream("new1", "PMID- 1\n"), &under("new")).unwrap();
    let corrupt = Input::stream("new2", Cursor::new("PMID- 4\n").chain(Failing));
    assert!(matches!(writer.add(corrupt, &under("new")), Err(AddError::Input(_))));
    assert_eq!(writer.remove_source("old").unwrap(), 1);
    writer.commit().unwrap();
    let library = Library::open(folder.path()).unwrap();
    assert!(library.files().map(|(_, name)| name).eq(["mine", "new1"]));
    assert!(library.all().newest(9).iter().map(|paper| paper.pmid().unwrap()).eq([3, 1]));
}

#[test]
fn related_papers_share_rare_words_or_concepts_and_are_not_retracted() {
    let (folder, vocabulary) = (tempfile::tempdir().unwrap(), postil_mesh::builtin());
    let mut text: String = (10..60).map(|pmid| format!("PMID- {pmid}\nTI  - The patients\nMH  - Humans\n\n")).collect();
    text += "PMID- 1\nTI  - Nightly cramps\nMH  - Magnesium\nAID - 10.5555/One [doi]\n\nPMID- 2\nMH  - Magnesium\n\n";
    text += "PMID- 3\nTI  - Nightly cramps again\nPT  - Retracted Publication\n";
    let mut writer = Writer::open(folder.path()).unwrap();
    writer.add(stream("papers", &text), &Import::new(&vocabulary)).unwrap();
    writer.commit().unwrap();
    let library = Library::open(folder.path()).unwrap();
    let related = library.related("The patients had cramps.", &[library.concept("MESH:D008274").unwrap()], 9).unwrap();
    assert!(related.iter().map(|paper| paper.pmid().unwrap()).eq([1, 2]));
    assert_eq!(library.by_doi("https://doi.org/10.5555/one").unwrap().unwrap().pmid, Some(1));
    assert!(library.by_pmid(3).unwrap().unwrap().retracted);
}

#[test]
fn phrases_of_common_and_rare_words_match_as_a_plain_search_does() {
    const WORDS: [&str; 4] = ["cell", "gene", "rare", "rarest"];
    let mut random = Rng::with_seed(1);
    let mut word = || {
        let draw = random.u32(..1000);
        WORDS[[600, 996, 999].partition_point(|&bound| bound <= draw)]
    };
    let titles: Vec<String> = (0..3000).map(|_| [(); 8].map(|()| word()).join(" ")).collect();
    let file: String = titles.iter().zip(1..).map(|(title, pmid)| format!("PMID- {pmid}\nTI  - {title}\n\n")).collect();
    let (folder, vocabulary) = (tempfile::tempdir().unwrap(), postil_mesh::builtin());
    let mut writer = Writer::open(folder.path()).unwrap();
    writer.add(stream("titles", &file), &Import::new(&vocabulary)).unwrap();
    writer.commit().unwrap();
    let library = Library::open(folder.path()).unwrap();
    for phrase in ["cell gene", "gene gene cell gene", "cell rare", "rarest gene cell", "gene rar*"] {
        let written = format!(" {phrase} ").replace("* ", "");
        let expected = titles.iter().filter(|title| format!(" {title} ").contains(&written)).count();
        let found = library.select(&format!("\"{phrase}\"[ti]").parse().unwrap(), &vocabulary).unwrap().len();
        assert!(expected > 0 && found == expected, "{phrase}: {found}, not {expected}");
    }
}
