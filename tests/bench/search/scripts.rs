//! The sweep in two scripting engines.

use crate::{Sums, places};
use rhai::{AST, Array, Dynamic, Engine, Scope};
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

/// It stays running between rounds, so that its traces are compiled once.
pub struct LuaJit {
    child: Child,
    out: BufReader<ChildStdout>,
}

impl LuaJit {
    pub fn start() -> LuaJit {
        let mut command = Command::new("luajit");
        command
            .arg(concat!(env!("CARGO_MANIFEST_DIR"), "/sweep.lua"))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped());
        let mut child = command.spawn().expect("`luajit` is on the PATH");
        let mut lua = LuaJit {
            out: BufReader::new(child.stdout.take().expect("a pipe")),
            child,
        };
        lua.run();
        lua
    }

    pub fn run(&mut self) -> Sums {
        let mut line = String::new();
        writeln!(self.child.stdin.as_ref().expect("a pipe")).expect("LuaJIT listens");
        self.out.read_line(&mut line).expect("LuaJIT answers");
        let sums: Vec<f64> = line.split_whitespace().flat_map(str::parse).collect();
        sums.try_into().expect("four sums")
    }
}

/// The script is compiled once, and run for each design with its inputs in scope.
pub struct Rhai {
    engine: Engine,
    design: AST,
    tables: [Vec<Dynamic>; 3],
    scope: Scope<'static>,
}

impl Rhai {
    pub fn compile() -> Rhai {
        let engine = Engine::new();
        let tables: Array = engine
            .eval(include_str!("tables.rhai"))
            .expect("the tables");
        // Shared rows are not copied for each design.
        let rows = |table: usize| {
            tables[table]
                .clone()
                .cast::<Array>()
                .into_iter()
                .map(Dynamic::into_shared)
                .collect()
        };
        let design = engine
            .compile(include_str!("design.rhai"))
            .expect("the script");
        Rhai {
            tables: [0, 1, 2].map(rows),
            design,
            engine,
            scope: Scope::new(),
        }
    }

    pub fn run(&mut self, designs: impl Iterator<Item = u64>) -> Sums {
        let mut sums = [0.0; 4];
        for [chassis, engine, size, turbo, fuel, suspension, armor, aural] in designs.map(places) {
            self.scope.clear();
            for (table, (name, row)) in self.tables.iter().zip([
                ("chassis", chassis),
                ("engine", engine),
                ("suspension", suspension),
            ]) {
                self.scope.push_dynamic(name, table[row].clone());
            }
            let numbers = [
                ("size", 150 + 50 * size),
                ("turbo", turbo),
                ("fuel", 20 + 30 * fuel),
                ("armor", 2 * armor),
                ("aural", aural),
            ];
            for (name, number) in numbers {
                self.scope.push(name, number as f64);
            }
            if self
                .engine
                .eval_ast_with_scope(&mut self.scope, &self.design)
                .expect("a verdict")
            {
                let [cost, cruise, ratings] = ["cost", "cruise", "ratings"]
                    .map(|name| self.scope.get_value::<f64>(name).expect("a figure"));
                sums = [
                    sums[0] + 1.0,
                    sums[1] + cost,
                    sums[2] + cruise,
                    sums[3] + ratings,
                ];
            }
        }
        sums
    }
}
