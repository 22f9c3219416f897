//! Rulesets come from strangers, so past any of these the answer is a quick refusal.

/// Bytes in a rules or vehicle file, or in one line of a fleet.
pub const FILE_BYTES: usize = 16 * 1024 * 1024;
/// Brackets, blocks, formulas or what-ifs inside one another.
pub const NESTING: usize = 200;
/// Operators in one formula.
pub const OPERATORS: usize = 10_000;
/// Dice in one throw.
pub const DICE: u32 = 10_000;
/// Sides on one die.
pub const SIDES: u32 = 1_000_000;
/// Passes that a loop may take to settle.
pub const PASSES: u32 = 10_000;
/// Evaluator steps for one vehicle.
pub const STEPS: u64 = 50_000_000;
/// Bytes of lists, text and items made for one vehicle.
pub const MEMORY: usize = 256 * 1024 * 1024;
/// Bytes of lists and text in one vehicle's results, where one that is shared counts each time.
pub const RESULTS: usize = 64 * 1024 * 1024;
/// Mistakes that are looked for in one ruleset or vehicle. Each costs a search for a near name.
pub const MISTAKES: usize = 1_000;
/// Bytes of stack that a thread needs to read and check a formula nested to the limit.
pub const STACK: usize = 32 * 1024 * 1024;
