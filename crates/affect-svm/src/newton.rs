//! Newton's method with preconditioned conjugate gradients, for smooth and strictly convex functions.

use affect_core::Result;
use affect_core::ndarray::Array1;

pub(crate) type Vector = Array1<f64>;

pub(crate) trait Convex {
    /// The value and gradient at `point`. The value is infinite outside the function's domain.
    fn evaluate(&mut self, point: &Vector) -> (f64, Vector);

    /// The Hessian at the point last evaluated, times `direction`.
    fn hessian_times(&self, direction: &Vector) -> Vector;

    /// The diagonal of that Hessian, or a positive estimate of it.
    fn diagonal(&self) -> Vector;
}

/// Moves `point` to the minimum of a positive function, and says whether it got there in `max_products` products.
///
/// It stops when ½‖gradient‖² is within `tolerance` of the value. For an SVM that quantity is the duality gap.
pub(crate) fn minimise(
    function: &mut dyn Convex,
    point: &mut Vector,
    tolerance: f64,
    mut max_products: usize,
    poll: &dyn Fn() -> Result<()>,
) -> Result<bool> {
    let (mut value, mut gradient) = function.evaluate(point);
    while 0.5 * gradient.dot(&gradient) > tolerance * value {
        if max_products == 0 {
            return Ok(false);
        }
        let mut step = newton_step(function, &gradient, &mut max_products, poll)?;
        loop {
            let promised = -gradient.dot(&step);
            if !(promised.is_finite() && promised > f64::EPSILON * value) {
                // What is left to gain is lost in rounding.
                return Ok(promised.is_finite());
            }
            let trial = &*point + &step;
            let (trial_value, trial_gradient) = function.evaluate(&trial);
            if trial_value < value - 0.01 * promised {
                (*point, value, gradient) = (trial, trial_value, trial_gradient);
                break;
            }
            step *= 0.5;
        }
    }
    Ok(true)
}

/// Solves Hessian · step = −gradient until the residual has fallen to a thirtieth.
fn newton_step(
    function: &dyn Convex,
    gradient: &Vector,
    max_products: &mut usize,
    poll: &dyn Fn() -> Result<()>,
) -> Result<Vector> {
    let diagonal = function.diagonal();
    let (mut step, mut residual) = (Vector::zeros(gradient.len()), -gradient);
    let mut direction = &residual / &diagonal;
    let mut size = residual.dot(&direction);
    let enough = 1e-3 * size;
    while *max_products > 0 && size > enough {
        poll()?;
        *max_products -= 1;
        let product = function.hessian_times(&direction);
        let length = size / direction.dot(&product);
        step.scaled_add(length, &direction);
        residual.scaled_add(-length, &product);
        let scaled = &residual / &diagonal;
        let previous = std::mem::replace(&mut size, residual.dot(&scaled));
        direction = direction * (size / previous) + scaled;
    }
    Ok(step)
}
