//! Erasure.

use sought_engine::{Config, Engine, Export, Preset};

use crate::story::*;

const SECRETS: &str = "0 zebediah play quokka-video trigger=search query=xylophone";

#[test]
fn a_forgotten_person_leaves_no_bytes_and_cannot_be_imported_again() {
    let folder = tempfile::tempdir().unwrap();
    let engine = Engine::open(&folder, Config::default()).unwrap();
    let holds = |word: &str| {
        let mut files =
            std::fs::read_dir(&folder).unwrap().map(|file| std::fs::read(file.unwrap().path()).unwrap());
        files.any(|bytes| bytes.windows(word.len()).any(|window| window == word.as_bytes()))
    };
    tell(&engine, &(two_shelves() + SECRETS)).unwrap();
    train(&engine, 20);
    assert_eq!(["zebediah", "quokka", "xylophone"].map(holds), [true; 3]);

    assert_eq!(engine.forget("zebediah").unwrap().events, 1);
    assert_eq!(tell(&engine, SECRETS).unwrap().forgotten, 1);
    assert_eq!(["zebediah", "quokka", "xylophone"].map(holds), [false; 3]);
    assert_eq!(listed(&engine, "zebediah", &top(99, 30)), listed(&engine, "stranger", &top(99, 30)));
    assert_eq!(listed(&engine, "stranger", &top(99, 30)).len(), 20);
}

#[test]
fn exported_erasures_can_be_replayed_on_an_older_copy() {
    let folder = tempfile::tempdir().unwrap();
    let [live, copy, erasures] = ["live", "copy", "erasures.csv"].map(|name| folder.path().join(name));
    let open = |path| Engine::open(path, Config::default()).unwrap();
    tell(&open(&live), &format!("{SECRETS}\n0 bo play a")).unwrap();
    std::fs::create_dir(&copy).unwrap();
    std::fs::copy(live.join("sought.db"), copy.join("sought.db")).unwrap();

    open(&live).forget("zebediah").unwrap();
    open(&live).export(Export::Erasures, &erasures).unwrap();
    assert_eq!(open(&copy).forget_from(&erasures, &Preset::default()).unwrap().people, 1);
    assert_eq!(open(&copy).status().unwrap(), open(&live).status().unwrap());
}

#[test]
fn a_list_of_ids_needs_no_header() {
    let engine = story("0 ada play a\n0 bo play a\n0 cy play a");
    let erased = with_file("ada\ncy\n", |file| engine.forget_from(&file.files[0], &file.preset)).unwrap();
    assert_eq!((erased.people, engine.status().unwrap().people), (2, 1));
}
