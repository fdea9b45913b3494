//! Names for videos that do not exist.

const TOPICS: [(&str, [&str; 4]); 12] = [
    ("moon gardening", ["Crater Tomatoes", "Low-Gravity Beans", "Regolith Compost", "Earthlight Herbs"]),
    ("dragon care", ["Scale Polishing", "Hoard Tidying", "Hiccups and Fire", "First Flights"]),
    ("cloud knitting", ["Cumulus Socks", "Fog Scarves", "Thunder Cables", "Drizzle Lace"]),
    ("robot cookery", ["Bolt Soup", "Battery Bread", "Gear Pastry", "Oil Sorbet"]),
    ("undersea trains", ["The Kelp Express", "Trench Tunnels", "Coral Stations", "Whale Crossings"]),
    ("ghost chess", ["Invisible Openings", "Haunted Endgames", "The Cold Gambit", "Rooks Through Walls"]),
    ("time repair", ["Leaky Tuesdays", "Stuck Minutes", "Spare Seconds", "Bent Calendars"]),
    (
        "goblin pranks",
        ["Goblin Screams at Cheese", "Goblin Falls Over", "Goblin Unboxes a Box", "Goblin Reacts"],
    ),
    ("volcano pottery", ["Lava Glazes", "Pumice Teapots", "Ash Slips", "Firing in a Vent"]),
    ("comet fishing", ["Tail Casting", "Ice Lures", "Deep Orbit Nets", "Catch and Release"]),
    ("giant carpentry", ["Mile-Long Planks", "Oak Toothpicks", "Valley Benches", "Mountain Joints"]),
    ("echo music", ["Canyon Rounds", "Cave Duets", "Songs for Wells", "The Late Chorus"]),
];

const HOOKS: [&str; 4] = ["You Won't Believe", "SHOCKING:", "The Secret of", "Never Try"];

pub fn topic_name(topic: usize) -> String {
    match (TOPICS[topic % TOPICS.len()].0, topic / TOPICS.len()) {
        (name, 0) => name.into(),
        (name, lap) => format!("{name} {}", lap + 1),
    }
}

/// The title of a topic's video number `place`.
pub fn title(topic: usize, place: usize, has_hook: bool) -> String {
    let subjects = TOPICS[topic % TOPICS.len()].1;
    let (subject, part) = (subjects[place % subjects.len()], place / subjects.len());
    let hook = if has_hook { HOOKS[part % HOOKS.len()] } else { "" };
    format!("{hook} {subject}, part {}", part + 1).trim_start().into()
}
