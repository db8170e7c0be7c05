use affect_core::limits::MAX_MAGNITUDE;
use affect_core::{Error, Result};
use serde::{Deserialize, Serialize};

use crate::limits::MAX_DEGREE;

/// The similarity of two rows `a` and `b`. [`KernelSvm::gamma`](crate::KernelSvm::gamma) sets γ.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Kernel {
    /// The radial basis function exp(−γ‖a − b‖²).
    #[default]
    Rbf,
    /// a·b. Unlike that of [`LinearSvm`](crate::LinearSvm), the bias is not penalised.
    Linear,
    /// (γ·a·b + offset) to the power of `degree`.
    Polynomial {
        /// From 1 to [`MAX_DEGREE`].
        degree: u32,
        /// At least 0. LIBSVM calls it `coef0`.
        offset: f64,
    },
}

/// A kernel with its γ.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Function {
    pub kernel: Kernel,
    pub gamma: f64,
}

impl Function {
    pub fn validate(self) -> Result<()> {
        if !(self.gamma > 0.0 && (self.gamma as f32).is_normal()) {
            return Err(Error::parameter("gamma", "above 0 and within single precision", self.gamma));
        }
        match self.kernel {
            Kernel::Polynomial { degree, .. } if !(1..=MAX_DEGREE).contains(&degree) => {
                Err(Error::parameter("degree", format!("between 1 and {MAX_DEGREE}"), degree))
            }
            Kernel::Polynomial { offset, .. } if !(0.0..=MAX_MAGNITUDE).contains(&offset) => {
                Err(Error::parameter("offset", format!("between 0 and {MAX_MAGNITUDE:e}"), offset))
            }
            _ => Ok(()),
        }
    }

    /// The kernel of two rows, from their dot product and the sum of their squared lengths.
    pub fn of_products(self, dot: f64, squares: f64) -> f64 {
        match self.kernel {
            Kernel::Rbf => (-self.gamma * (squares - 2.0 * dot).max(0.0)).exp(),
            Kernel::Linear => dot,
            Kernel::Polynomial { degree, offset } => (self.gamma * dot + offset).powi(degree as i32),
        }
    }
}
