use ndarray::Array2;
use serde::{Deserialize, Serialize};

use crate::{Classes, Classify, Context, Fit, Labelled, ModelFile, Predict, Result, Transform};

/// An unsupervised step and the estimator that follows it, fitted and applied as one.
///
/// A pipeline of parameters fits to a pipeline of models. Cross-validating it fits both steps inside each fold.
/// For more steps, let the second be a pipeline too.
///
/// ```
/// use affect_core::{Pipeline, Scaler, ndarray::array, prelude::*};
///
/// let x = array![[1.0], [3.0]];
/// let model = Pipeline::new(Scaler::new(), Scaler::new()).fit(&x, &())?;
/// assert_eq!(model.transform(&x)?, array![[-1.0], [1.0]]);
/// # Ok::<(), affect_core::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Pipeline<A, B> {
    first: A,
    second: B,
}

impl<A, B> Pipeline<A, B> {
    /// A pipeline that passes the output of `first` to `second`.
    pub fn new(first: A, second: B) -> Self {
        Self { first, second }
    }

    /// The step that makes features.
    pub fn first(&self) -> &A {
        &self.first
    }

    /// The step that takes them.
    pub fn second(&self) -> &B {
        &self.second
    }
}

impl<X: ?Sized, Y: ?Sized, A, B> Fit<X, Y> for Pipeline<A, B>
where
    A: Fit<X, Model: Transform<X>>,
    B: Fit<<A::Model as Transform<X>>::Output, Y>,
{
    type Model = Pipeline<A::Model, B::Model>;

    fn fit_with(&self, x: &X, y: &Y, context: &Context<'_>) -> Result<Self::Model> {
        let first = self.first.fit_with(x, &(), context)?;
        let second = self.second.fit_with(&first.transform(x)?, y, context)?;
        Ok(Pipeline { first, second })
    }
}

impl<X: ?Sized, A: Transform<X>, B: Transform<A::Output>> Transform<X> for Pipeline<A, B> {
    type Output = B::Output;

    fn transform(&self, x: &X) -> Result<B::Output> {
        self.second.transform(&self.first.transform(x)?)
    }
}

impl<X: ?Sized, A: Transform<X>, B: Predict<A::Output>> Predict<X> for Pipeline<A, B> {
    type Answer = B::Answer;

    fn predict(&self, x: &X) -> Result<Vec<B::Answer>> {
        self.second.predict(&self.first.transform(x)?)
    }
}

impl<A, B: Labelled> Labelled for Pipeline<A, B> {
    type Label = B::Label;

    fn classes(&self) -> &Classes<B::Label> {
        self.second.classes()
    }
}

impl<X: ?Sized, A: Transform<X>, B: Classify<A::Output>> Classify<X> for Pipeline<A, B> {
    fn scores(&self, x: &X) -> Result<Array2<f64>> {
        self.second.scores(&self.first.transform(x)?)
    }

    fn margins(&self, x: &X) -> Result<Array2<f64>> {
        self.second.margins(&self.first.transform(x)?)
    }
}

impl<A: ModelFile, B: ModelFile> ModelFile for Pipeline<A, B> {
    const KIND: &'static str = "pipeline";

    fn kind() -> String {
        format!("{}({}, {})", Self::KIND, A::kind(), B::kind())
    }

    fn class_names(&self) -> Vec<String> {
        self.second.class_names()
    }

    fn validate(&self) -> Result<()> {
        self.first.validate()?;
        self.second.validate()
    }
}
