use affect_core::testing::check_matrix_classifier;
use affect_svm::{Calibrated, Kernel, KernelSvm, LinearSvm, Loss, Multiclass};

#[test]
fn linear_svms_conform() {
    for multiclass in [Multiclass::OneVsRest, Multiclass::OneVsOne] {
        for loss in [Loss::SquaredHinge, Loss::Hinge] {
            check_matrix_classifier(&LinearSvm::new().multiclass(multiclass).loss(loss));
        }
    }
}

#[test]
fn kernel_svms_conform() {
    for multiclass in [Multiclass::OneVsRest, Multiclass::OneVsOne] {
        for kernel in [Kernel::Rbf, Kernel::Linear, Kernel::Polynomial { degree: 2, offset: 1.0 }] {
            check_matrix_classifier(&KernelSvm::new().multiclass(multiclass).kernel(kernel));
        }
    }
}

#[test]
fn calibrated_svms_conform() {
    check_matrix_classifier(&Calibrated::new(LinearSvm::new()));
    check_matrix_classifier(&Calibrated::new(KernelSvm::new().multiclass(Multiclass::OneVsOne)).offsets(false));
}
