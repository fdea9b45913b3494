//! Prints the seconds that one ALS iteration takes, and then those of everyone's top 10.
//!
//! `kernels PAIRS FACTORS REGULARISATION CONFIDENCE ITERATIONS`, where the file holds a row and a
//! column for each entry, as 32-bit numbers, sorted.

use std::hint::black_box;
use std::time::Instant;

use rayon::prelude::*;
use sought_linalg::{Als, Entry, Query, ScanIndex, Sparse};

const SHARE: usize = 96;

/// As in the `sought` command.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [path, factors, regularisation, confidence, iterations] = &arguments[..] else {
        return Err("usage: kernels PAIRS FACTORS REGULARISATION CONFIDENCE ITERATIONS".into());
    };
    let (value, iterations) = (confidence.parse::<f32>()? - 1.0, iterations.parse()?);
    let pairs: Vec<[u32; 2]> = bytemuck::pod_collect_to_vec(&std::fs::read(path)?);
    let [rows, columns] =
        [0, 1].map(|side| pairs.iter().map(|pair| pair[side] as usize + 1).max().unwrap_or(0));
    let by_row = Sparse::from_pairs(rows, pairs.iter().map(|&[row, index]| (row, Entry { index, value })));
    let by_column = by_row.transpose(columns);

    let mut als = Als::new(&by_row, &by_column, factors.parse()?, regularisation.parse()?, 0);
    let start = Instant::now();
    (0..iterations).for_each(|_| als.iterate());
    println!("{}", (start.elapsed() / iterations).as_secs_f64());

    let basis = als.finish();
    let vectors: Vec<_> = (0..rows).into_par_iter().map(|row| basis.solve(by_row.row(row))).collect();
    let start = Instant::now();
    let index = ScanIndex::new(basis.factors(), &vec![0.0; columns]);
    vectors.par_chunks(SHARE).enumerate().for_each(|(share, vectors)| {
        let mut queries: Vec<_> = vectors.iter().map(|vector| Query::new(vector.clone(), 0.0, 10)).collect();
        index.scan(&mut queries, |query, column, score, top| {
            if by_row.row(share * SHARE + query).binary_search_by_key(&column, |entry| entry.index).is_err() {
                top.offer(column, score);
            }
        });
        black_box(queries);
    });
    println!("{}", start.elapsed().as_secs_f64());
    Ok(())
}
