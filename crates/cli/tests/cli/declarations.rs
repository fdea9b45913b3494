//! Declarations and budgets on the command line.

use crate::shell::{Shell, column};

fn stocked() -> Shell {
    let shell = Shell::new();
    shell.write(
        "items.csv",
        "item,topics,duration,labels\na,Chess,600,language:de\nb,jazz,60,language:de\nc,jazz,60,\n",
    );
    shell.text("import items items.csv");
    shell
}

fn sorted(shell: &Shell, line: &str) -> String {
    let list = shell.json(line);
    let mut items = column(&list["items"], "item");
    items.sort_unstable();
    items.concat()
}

#[test]
fn a_snooze_is_declared_explained_and_withdrawn() {
    let shell = stocked();
    let snooze = shell.json("declare ada snooze topic:chess --for 7d --at 2026-01-01");
    assert_eq!(snooze["expiry"], "2026-01-08T00:00:00Z");
    assert_eq!(sorted(&shell, "recommend ada --at 2026-01-02"), "bc");
    assert_eq!(shell.json("explain ada a --at 2026-01-02")["excluded_by"]["id"], snooze["id"]);
    assert_eq!(shell.json("state ada topic:CHESS --at 2026-01-02")["horizon"], snooze["expiry"]);
    assert!(shell.text("explain ada a --at 2026-01-02").contains("they declared snooze topic:chess until"));
    shell.text(&format!("withdraw ada {} --at 2026-01-03", snooze["id"].as_str().unwrap()));
    assert_eq!(sorted(&shell, "recommend ada --at 2026-01-04"), "abc");
}

#[test]
fn flags_narrow_a_list() {
    let shell = stocked();
    assert_eq!(sorted(&shell, "recommend ada --filter topic:jazz,topic:chess --filter language:de"), "ab");
    assert_eq!(sorted(&shell, "recommend ada --filter !language:de"), "c");
    assert_eq!(sorted(&shell, "recommend ada --candidates a,b --exclude a"), "b");
    assert_eq!(sorted(&shell, "recommend ada --budget time=10m"), "bc");
    assert_eq!(shell.json("state ada item:a --budget time=150")["feasibility"], 0.25);
}

#[test]
fn what_makes_no_sense_is_refused_with_the_choices() {
    let shell = stocked();
    shell.fails("declare ada hate topic:chess", 2, &["hate", "known_declined", "block"]);
    shell.fails("declare ada block genre:chess", 2, &["genre:chess", "creator, series, topic"]);
    shell.fails("declare ada snooze item:a --start 2026-02-01 --expiry 2026-01-01", 2, &["after the start"]);
    shell.fails("declare ada snooze item:a --for -3d", 2, &["-3d", "7d"]);
    shell.fails("declare ada block item:a --importance 0.5", 2, &["snooze, known_declined and major_only"]);
    shell.fails("recommend ada --budget time=-5", 2, &["negative", "time, attention, money, commitment"]);
    shell.fails("recommend ada --budget luck=5", 2, &["time, attention, money, commitment"]);
    shell.fails("withdraw ada nothing", 2, &["nothing"]);
    shell.write("said.csv", "user,type,target\nada,block,item:a\nada,hate,item:b\n");
    shell.fails("import declarations said.csv", 2, &["line 3", "column `type`", "hate", "known_declined"]);
    assert_eq!(shell.json("status")["declarations"], 0);
}
