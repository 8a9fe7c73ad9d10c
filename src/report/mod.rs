pub mod change;
pub mod conftest;
pub mod explain;
pub mod revalidation;
pub mod rules;
pub mod testing;
