//! Lists that fit a budget, against trying every set.

use proptest::prelude::*;
use sought_engine::{Budget, ListRequest};

use crate::promises::seeded;
use crate::story::*;

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn the_list_has_the_greatest_utility_that_fits(
        costs in prop::collection::vec([0..60u32, 0..60u32, 0..60u32], 14),
        time in 0..200u32,
        others in [prop::option::of(0..200u32), prop::option::of(0..200u32)],
        n in 1..9usize,
    ) {
        let engine = library();
        let names: Vec<_> = (2..9).flat_map(|n| [format!("chess{n}"), format!("jazz{n}")]).collect();
        let entry = |(name, [time, money, attention]): (&String, &[u32; 3])| format!("{name} duration={time} money={money} attention={attention}\n");
        stock(&engine, &names.iter().zip(&costs).map(entry).collect::<String>());
        tell(&engine, "13 ada play jazz1 trigger=manual").unwrap();
        let utilities: Vec<f64> = names.iter().map(|name| explain(&engine, name, 30).score).collect();

        let limits = [Some(time), others[0], others[1]];
        let members = |set: u32| (0..names.len()).filter(move |item| set >> item & 1 == 1);
        let is_within = |set, resource: usize| limits[resource].is_none_or(|limit| members(set).map(|item| costs[item][resource]).sum::<u32>() <= limit);
        let fits = |set: &u32| set.count_ones() as usize <= n && (0..3).all(|resource| is_within(*set, resource));
        let best = (0..1 << names.len()).filter(fits).map(|set| members(set).map(|item| utilities[item]).sum()).fold(0.0, f64::max);

        let [time, money, attention] = limits.map(|limit| limit.map(f64::from));
        let budget = Budget { time, money, attention, commitment: None };
        let request = ListRequest { budget, candidates: Some(names.clone()), ..top(n, 30) };
        let list = engine.recommend("ada", &request).unwrap().items;
        let chosen = list.iter().map(|listed| 1 << names.iter().position(|name| *name == listed.item).unwrap()).sum();
        prop_assert!(fits(&chosen));
        prop_assert!((list.iter().map(|listed| listed.score).sum::<f64>() - best).abs() < 1e-9);
    }
}

#[test]
fn short_items_far_down_a_large_catalogue_fill_a_small_budget() {
    let engine =
        story(&(0..400).map(|n| format!("0 p{n} play long{n} trigger=manual\n")).collect::<String>());
    let long = (0..400).map(|n| format!("long{n} duration=90\n"));
    stock(&engine, &long.chain((0..5).map(|n| format!("short{n} duration=2\n"))).collect::<String>());
    let list = listed(&engine, "ada", &ListRequest { budget: "time=100".parse().unwrap(), ..top(10, 5) });
    assert_eq!((count_on("long", &list), count_on("short", &list)), (1, 5));
}
