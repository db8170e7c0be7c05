/// Many short lists in one allocation.
#[derive(Debug)]
pub(super) struct Lists<T> {
    items: Vec<T>,
    /// List `i` is `starts[i]..starts[i + 1]` of `items`.
    starts: Vec<usize>,
}

impl<T> Lists<T> {
    pub fn new() -> Self {
        Self { items: Vec::new(), starts: vec![0] }
    }

    pub fn push(&mut self, list: impl IntoIterator<Item = T>) {
        self.items.extend(list);
        self.starts.push(self.items.len());
    }

    pub fn get(&self, list: usize) -> &[T] {
        &self.items[self.starts[list]..self.starts[list + 1]]
    }
}
