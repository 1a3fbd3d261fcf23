//! What each test runner counts as a test, and how it is told to run one.
