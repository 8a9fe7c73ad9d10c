pub mod explain;
pub mod record;
pub mod revalidate;
pub mod testing;
