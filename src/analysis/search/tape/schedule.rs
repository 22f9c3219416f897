//! Fits a tape to a layout: which steps run in which stage, over which lanes, and where their numbers are kept.

use super::{Axes, ColumnId, Layout, Step, Tape};
use rustc_hash::FxHashMap;

/// Columns start on a cache line and are padded to the end of one, so that no loop has a ragged end.
pub const LINE: usize = 8;

#[derive(Debug)]
pub struct Schedule {
    pub layout: Layout,
    pub(super) tables: Vec<Box<[u64]>>,
    pub(super) stages: Vec<Stage>,
    pub(super) spreads: Vec<Box<[u16]>>,
    /// Where the results are, with a lane for every design of the block.
    pub(super) results: Vec<Room>,
    /// How many numbers a machine must hold.
    pub size: usize,
    pub steps: usize,
}

#[derive(Debug, Default)]
pub struct Stage {
    pub tasks: Vec<Task>,
    /// If this is yes in all its lanes, the rest of the block is skipped.
    pub gate: Option<Room>,
}

#[derive(Clone, Copy, Debug)]
pub struct Task {
    pub action: Action,
    /// It runs again when one of these has turned.
    pub turning: Axes,
    pub operands: [Room; 3],
    pub out: Room,
}

#[derive(Clone, Copy, Debug)]
pub enum Action {
    Step(Step),
    /// Repeats its operand's lanes, by one of the schedule's `spreads`.
    Spread(usize),
}

/// A stretch of a machine's numbers.
#[derive(Clone, Copy, Debug, Default)]
pub struct Room {
    pub start: usize,
    pub lanes: usize,
}

impl Room {
    #[inline(always)]
    pub fn padded(self) -> usize {
        if self.lanes == 1 { 1 } else { self.lanes.next_multiple_of(LINE) }
    }
}

/// A task that has no room yet. Its operands are earlier drafts.
struct UnplacedTask {
    action: Action,
    stage: usize,
    turning: Axes,
    lanes: usize,
    operands: Vec<usize>,
    /// The last draft to read it, if all that do run whenever it does. Its room is then free for others.
    last_reader: Option<usize>,
}

struct Drafter<'a> {
    tape: &'a Tape,
    layout: &'a Layout,
    drafts: Vec<UnplacedTask>,
    stage: usize,
    /// By column and shape.
    placed: FxHashMap<(ColumnId, Axes), usize>,
    spreads: indexmap::IndexSet<(Axes, Axes)>,
}

impl Schedule {
    /// Each of `gates` ends a stage, and the `results` come last.
    pub fn new(tape: &Tape, layout: Layout, gates: &[ColumnId], results: &[ColumnId]) -> Schedule {
        let (placed, spreads) = Default::default();
        let mut drafter = Drafter { tape, layout: &layout, drafts: Vec::new(), stage: 0, placed, spreads };
        let mut taken = vec![false; tape.steps.len()];
        let mut ends = Vec::new();
        for &gate in gates {
            tape.needed(&[gate], &mut taken).into_iter().for_each(|column| drafter.step(column));
            ends.push(drafter.shaped(gate, layout.shape(tape.axes(gate))));
            drafter.stage += 1;
        }
        tape.needed(results, &mut taken).into_iter().for_each(|column| drafter.step(column));
        ends.extend(results.iter().map(|&result| drafter.shaped(result, layout.shape(Axes::MAX))));
        let Drafter { mut drafts, spreads, .. } = drafter;
        ends.iter().for_each(|&end| drafts[end].last_reader = None);

        let (rooms, size) = allot(&drafts);
        let mut stages: Vec<Stage> = (0..=gates.len()).map(|_| Stage::default()).collect();
        for (draft, &out) in drafts.iter().zip(&rooms) {
            let operands = [0, 1, 2].map(|at| draft.operands.get(at).map_or_else(Room::default, |&from| rooms[from]));
            stages[draft.stage].tasks.push(Task { action: draft.action, turning: draft.turning, operands, out });
        }
        stages.iter_mut().zip(&ends[..gates.len()]).for_each(|(stage, &end)| stage.gate = Some(rooms[end]));
        let spread = |(narrow, wide)| layout.spreading(narrow, wide).into_iter().map(|lane| lane as u16).collect();
        Schedule {
            tables: tape.tables.iter().cloned().collect(),
            stages,
            spreads: spreads.into_iter().map(spread).collect(),
            results: ends[gates.len()..].iter().map(|&end| rooms[end]).collect(),
            size,
            steps: taken.iter().filter(|&&taken| taken).count(),
            layout,
        }
    }
}

impl Drafter<'_> {
    fn step(&mut self, column: ColumnId) {
        let (tape, layout) = (self.tape, self.layout);
        let (step, axes) = (tape.step(column), tape.axes(column));
        let operand = |operand: ColumnId| {
            let shaped_like = if layout.must_spread(tape.axes(operand), axes) { column } else { operand };
            self.shaped(operand, layout.shape(tape.axes(shaped_like)))
        };
        let operands = step.operands().map(operand).collect();
        self.draft(Action::Step(step), column, layout.shape(axes), operands);
    }

    /// The draft that has this column's numbers in the lanes of this shape.
    fn shaped(&mut self, column: ColumnId, shape: Axes) -> usize {
        if !self.placed.contains_key(&(column, shape)) {
            let own = self.layout.shape(self.tape.axes(column));
            let (spread, _) = self.spreads.insert_full((own, shape));
            self.draft(Action::Spread(spread), column, shape, vec![self.placed[&(column, own)]]);
        }
        self.placed[&(column, shape)]
    }

    fn draft(&mut self, action: Action, column: ColumnId, shape: Axes, operands: Vec<usize>) {
        let (index, stage, turning) = (self.drafts.len(), self.stage, self.layout.turning(self.tape.axes(column)));
        for &operand in &operands {
            let operand = &mut self.drafts[operand];
            let in_step = (operand.stage, operand.turning) == (stage, turning);
            operand.last_reader = operand.last_reader.and(in_step.then_some(index));
        }
        let lanes = self.layout.len(shape);
        self.drafts.push(UnplacedTask { action, stage, turning, lanes, operands, last_reader: Some(index) });
        self.placed.insert((column, shape), index);
    }
}

/// A room for each draft, and the size of them all. Short-lived columns take turns in a few, which stay in the cache.
fn allot(drafts: &[UnplacedTask]) -> (Vec<Room>, usize) {
    let (mut rooms, mut size) = (Vec::<Room>::new(), 0_usize);
    let mut free: FxHashMap<usize, Vec<Room>> = FxHashMap::default();
    for (index, draft) in drafts.iter().enumerate() {
        let shared = draft.last_reader.and_then(|_| free.get_mut(&draft.lanes)?.pop());
        rooms.push(shared.unwrap_or_else(|| {
            let room =
                Room { start: if draft.lanes == 1 { size } else { size.next_multiple_of(LINE) }, lanes: draft.lanes };
            size = room.start + room.padded();
            room
        }));
        for (at, &operand) in draft.operands.iter().enumerate() {
            if drafts[operand].last_reader == Some(index) && !draft.operands[..at].contains(&operand) {
                free.entry(rooms[operand].lanes).or_default().push(rooms[operand]);
            }
        }
    }
    (rooms, size)
}
