//! Vector kernels: weighted ALS, small regressions and exact top-k.
//!
//! The instruction set is chosen at run time. Every result is the same, bit for bit, whatever the
//! number of threads: work is cut by the size of the data and summed in a fixed order.

mod als;
mod basis;
mod factors;
mod logistic;
mod prefetch;
mod regression;
mod row_solver;
mod scan;
mod sparse;
mod top_k;
mod vector;

pub use als::Als;
pub use basis::Basis;
pub use factors::Factors;
pub use logistic::{Example, Logistic, chance};
pub use prefetch::prefetch;
pub use regression::NonNegativeSolver;
pub use scan::{Query, ScanIndex};
pub use sparse::{Entry, Sparse, SparseSum};
pub use top_k::TopK;
pub use vector::Vector;
