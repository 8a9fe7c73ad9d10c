mod applied;
mod expressions;
mod generated;
