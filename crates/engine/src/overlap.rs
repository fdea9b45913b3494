//! Keeping the cores busy while one thread talks to the store.

use crate::Result;

/// Calls `work` for each group, and `collect` with each result, in order. While the thread pool
/// works on one group, this thread collects the result before it and fetches the group after it.
pub(crate) fn overlapped<G: Send, T: Send>(
    mut groups: impl Iterator<Item = Result<G>>,
    work: impl Fn(G) -> Result<T> + Sync,
    mut collect: impl FnMut(T) -> Result<()>,
) -> Result<()> {
    let (mut next, mut finished) = (groups.next().transpose()?, None);
    while let Some(group) = next {
        let mut result = None;
        next = rayon::in_place_scope(|scope| {
            scope.spawn(|_| result = Some(work(group)));
            finished.take().map(&mut collect).transpose()?;
            groups.next().transpose()
        })?;
        finished = result.transpose()?;
    }
    finished.map_or(Ok(()), collect)
}
