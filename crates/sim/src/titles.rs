//! Names for videos that do not exist.

/// The last topic is the one that the site promotes.
pub const TOPICS: [(&str, [&str; 4]); 8] = [
    ("moon gardening", ["Crater Tomatoes", "Low-Gravity Beans", "Regolith Compost", "Earthlight Herbs"]),
    ("dragon care", ["Scale Polishing", "Hoard Tidying", "Hiccups and Fire", "First Flights"]),
    ("cloud knitting", ["Cumulus Socks", "Fog Scarves", "Thunder Cables", "Drizzle Lace"]),
    ("robot cookery", ["Bolt Soup", "Battery Bread", "Gear Pastry", "Oil Sorbet"]),
    ("undersea trains", ["The Kelp Express", "Trench Tunnels", "Coral Stations", "Whale Crossings"]),
    ("ghost chess", ["Invisible Openings", "Haunted Endgames", "The Cold Gambit", "Rooks Through Walls"]),
    ("time repair", ["Leaky Tuesdays", "Stuck Minutes", "Spare Seconds", "Bent Calendars"]),
    (
        "goblin pranks",
        [
            "Goblin Screams at Cheese",
            "Goblin Falls Off Things",
            "Goblin Unboxes a Box",
            "Goblin Reacts to Goblin",
        ],
    ),
];

/// The topic's name, and the title of its video number `number`.
pub fn names(topic: usize, number: usize) -> (&'static str, String) {
    let (name, subjects) = TOPICS[topic % TOPICS.len()];
    (name, format!("{}, part {}", subjects[number % subjects.len()], number / subjects.len() + 1))
}
