//! Files in and out.

use std::path::Path;

use sought_engine::{Engine, Error, Export, ImportRequest, Imported};

use crate::story::*;

const FORMATS: [&str; 7] = ["csv", "tsv", "json", "jsonl", "parquet", "csv.gz", "jsonl.zst"];
const EVENTS: Export = Export::Events { user: None };
const PLAIN: &str = "user,item,action,time,duration
0042,a/b,play,2025-11-23T08:15:00Z,1250.5
NA,тест,impression,2025-11-04T17:00:00Z,
";

fn import(engine: &Engine, text: &str) -> Result<Imported, Error> {
    with_file(text, |request| engine.import_events(request))
}

pub fn exported(engine: &Engine, what: Export) -> String {
    let file = tempfile::Builder::new().suffix(".jsonl").tempfile().unwrap().into_temp_path();
    engine.export(what, &file).unwrap();
    std::fs::read_to_string(file).unwrap()
}

fn request(path: &Path) -> ImportRequest {
    ImportRequest { files: vec![path.into()], ..ImportRequest::default() }
}

#[test]
fn every_export_imports_as_itself() {
    let (engine, folder) = (empty(), tempfile::tempdir().unwrap());
    let events = r#"{"user":"007","item":"=SUM(1)","action":"play","id":"e1","duration":1.125,"autoplay":false}
        {"user":" a,\"b\"\n","action":"search","query":"'@x(\t","time":"2025-01-02T03:04:05.678901Z"}
        {"user":"NA","item":"視頻","action":"impression","rank":3,"propensity":0.1,"trigger":"queue"}
        {"user":"NA","item":"視頻","action":"impression","rank":3,"propensity":0.1,"trigger":"queue"}"#;
    assert_eq!(import(&engine, events).unwrap().imported, 4);
    let items = r#"{"item":"1.0","title":"+cmd|x","topics":["a|b","c"],"cover_vector":[-0.1,2],"hidden":true}
        {"item":"b","creators":["x"],"published":"2025-01-02T00:00:00Z","money":9.99}"#;
    with_file(items, |request| engine.import_items(request)).unwrap();

    for format in FORMATS {
        let (copy, path) = (empty(), folder.path().join(format!("out.{format}")));
        engine.export(EVENTS, &path).unwrap();
        copy.import_events(&request(&path)).unwrap();
        assert_eq!(exported(&copy, EVENTS), exported(&engine, EVENTS), "{format}");
        assert_eq!(engine.import_events(&request(&path)).unwrap().duplicates, 4, "{format}");
        engine.export(Export::Items, &path).unwrap();
        copy.import_items(&request(&path)).unwrap();
        assert_eq!(exported(&copy, Export::Items), exported(&engine, Export::Items), "{format}");
    }
    let path = folder.path().join("guarded.csv");
    engine.export(EVENTS, &path).unwrap();
    assert!(std::fs::read_to_string(path).unwrap().contains(",'=SUM(1),"));
}

#[test]
fn other_ways_to_save_a_file_give_the_same_events() {
    let spellings = [
        "\u{feff}User ID;Item ID;Action;Timestamp;Duration\r\n0042;a/b;PLAY;23.11.2025 08:15;1.250,5\r\n\
         NA;тест;Impression;04.11.2025 17:00;\r\n;;;;\r\n",
        "Views, November\n\nuser\titem\taction\ttime\tduration\n\n0042\ta/b\tplay\t11/23/2025 8:15 AM\t0:20:50.5\n\
         NA\tтест\timpression\t11/4/2025 5:00 PM\tNA\n",
        "\"userId\",\"itemId\",\"event\",\"ts\",\"duration\"\n\"0042\",\"a/b\",\"play\",1763885700000,\"1,250.5\"\n\
         \"NA\",\"тест\",\"impression\",1762275600000,\"\"",
        r#"[{"user":"0042","item":"a/b","action":"play","time":"2025-11-23T09:15:00+01:00","duration":1250.5},
            {"user":"NA","item":"тест","action":"impression","time":1762275600,"duration":null}]"#,
    ];
    let events = |text| {
        let engine = empty();
        import(&engine, text).unwrap();
        exported(&engine, EVENTS)
    };
    for text in spellings {
        assert_eq!(events(text), events(PLAIN), "{text}");
    }
}

#[test]
fn a_bad_row_is_refused_by_line_and_nothing_is_stored() {
    let long = "x".repeat(513);
    for (row, cause) in [
        ("u,i,play,1,NaN", "`NaN`"),
        ("u,i,play,1,inf", "`inf`"),
        ("u,i,play,1,-2", "negative"),
        ("u,i,watch,1,2", "impression, play"),
        ("u,i,play,soon,2", "--time-format"),
        ("u,i,play,05/06/2025,2", "--time-format"),
        (",i,play,1,2", "`user` is required"),
        ("u,i,play", "3 cells"),
        ("u,\"i,play,1,2", "quote"),
        (&format!("u,{long},play,1,2"), "512 bytes"),
    ] {
        let engine = empty();
        let error = import(&engine, &format!("{PLAIN}{row}\n")).unwrap_err();
        let message = error.to_string();
        assert!(error.is_bad_input() && message.contains("line 4") && message.contains(cause), "{message}");
        assert_eq!(engine.status().unwrap().events, 0);
    }
}

#[test]
fn json_with_no_sound_object_is_not_taken_for_an_empty_file() {
    let message = import(&empty(), r#"{"user":"u","item":"i",}"#).unwrap_err().to_string();
    assert!(message.contains("line 1") && message.contains("trailing comma"), "{message}");
}

#[test]
fn lines_are_counted_across_blocks_and_quoted_line_ends() {
    let rows: String = (0..30_000).map(|n| format!("u{n},i,\"two\nlines\",1\n")).collect();
    let message =
        import(&empty(), &format!("user,item,query,duration\n{rows}u,i,,-1\n")).unwrap_err().to_string();
    assert!(message.contains("line 60002"), "{message}");
}

#[test]
fn an_id_cannot_be_used_for_other_content() {
    let engine = story("0 ada play a id=1\n0 bo play b id=1");
    let message = tell(&engine, "5 ada play c id=2\n0 ada play b id=1").unwrap_err().to_string();
    assert!(message.contains("line 2") && message.contains("already used"), "{message}");
    assert_eq!((engine.status().unwrap().events, engine.status().unwrap().items), (2, 2));
}
