use std::fmt::Debug;
use std::ops::ControlFlow;

use affect_svm::prelude::*;
use affect_svm::{Calibrated, Context, Error, KernelSvm, LinearSvm, Multiclass};
use rayon::ThreadPoolBuilder;

use crate::data::{noisy, sparse};

fn assert_same_at_any_thread_count<M: PartialEq + Debug + Send>(fit: impl Fn() -> M + Sync) {
    let pool = |threads| ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
    let serial = pool(1).install(&fit);
    assert!(pool(8).broadcast(|_| fit()).iter().all(|model| *model == serial));
    assert_eq!(pool(3).install(&fit), serial);
}

#[test]
fn eight_fits_on_eight_threads_each_equal_the_serial_fit() {
    let (x, labels) = noisy(300, 30, 10, 0.5, 1);
    assert_same_at_any_thread_count(|| LinearSvm::new().seed(7).fit(&sparse(&x), &labels).unwrap());
    assert_same_at_any_thread_count(|| LinearSvm::new().multiclass(Multiclass::OneVsOne).fit(&x, &labels).unwrap());
    assert_same_at_any_thread_count(|| KernelSvm::new().cache_bytes(50_000).fit(&x, &labels).unwrap());
    let (wide, wide_labels) = noisy(200, 100, 3, 1.0, 2);
    assert_same_at_any_thread_count(|| KernelSvm::new().fit(&wide, &wide_labels).unwrap());
    assert_same_at_any_thread_count(|| Calibrated::new(LinearSvm::new().c(0.01)).fit(&x, &labels).unwrap());
}

#[test]
fn a_fit_can_be_cancelled_before_its_first_problem_is_solved() {
    let (x, labels) = noisy(300, 30, 2, 0.5, 1);
    let context = Context::new()
        .with_progress(&|at| if at.done == 0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) });
    assert!(matches!(LinearSvm::new().fit_with(&x, &labels, &context), Err(Error::Cancelled)));
    assert!(matches!(KernelSvm::new().fit_with(&x, &labels, &context), Err(Error::Cancelled)));
}
