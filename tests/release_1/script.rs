//! Runs a `.pins` file. `README.md` describes its lines.

use crate::pattern;
use crate::program::{Answer, Scratch, Server, pinned};
use serde_json::{Deserializer, Map, Value};
use std::fs;

struct Step<'a> {
    number: usize,
    action: &'a str,
    expected: Vec<&'a str>,
}

struct Runner {
    /// This comes first so that the server stops before its folder is removed.
    server: Option<Server>,
    scratch: Scratch,
    /// This holds the latest value of each key that the workbench has answered with.
    last: Map<String, Value>,
}

pub fn run(name: &str, scratch: Scratch) {
    let pins = fs::read_to_string(pinned(&format!("pins/{name}.pins"))).unwrap();
    let mut runner = Runner {
        scratch,
        server: None,
        last: Map::new(),
    };
    let (mut checked, mut broken) = (0, Vec::new());
    for step in steps(&pins) {
        let Some(answer) = runner.act(step.action) else {
            assert!(step.expected.is_empty(), "{} has no answer", step.action);
            continue;
        };
        checked += 1;
        if let Err(difference) = check(&step.expected, &answer) {
            let (number, action, aside) = (step.number, step.action, answer.aside);
            broken.push(format!("{name}:{number}: {action}\n{difference}\n{aside}"));
        }
    }
    assert!(checked > 0, "{name} checks nothing");
    assert!(broken.is_empty(), "\n{}", broken.join("\n"));
}

fn steps(pins: &str) -> Vec<Step<'_>> {
    let mut steps: Vec<Step> = Vec::new();
    for (line, number) in pins.lines().zip(1..) {
        if line.starts_with(' ') {
            steps.last_mut().unwrap().expected.push(line.trim());
        } else if !line.is_empty() && !line.starts_with('#') {
            steps.push(Step {
                number,
                action: line,
                expected: Vec::new(),
            });
        }
    }
    steps
}

/// Splits a line at its spaces, except for those inside single quotes.
fn words(line: &str) -> Vec<&str> {
    let mut words = Vec::new();
    for (index, piece) in line.split('\'').enumerate() {
        if index % 2 == 0 {
            words.extend(piece.split_whitespace());
        } else {
            words.push(piece);
        }
    }
    words
}

impl Runner {
    fn act(&mut self, action: &str) -> Option<Answer> {
        let (verb, rest) = action.split_once(' ').unwrap();
        match verb {
            "cd" => self.scratch.enter(rest),
            "take" => self.scratch.take(rest),
            "start" => self.server = Some(self.scratch.serve(&words(rest)[1..])),
            "wainwright" => return Some(self.command(&words(rest))),
            "GET" => return Some(self.server.as_ref().unwrap().ask("GET", rest, "")),
            "POST" => return Some(self.post(rest)),
            _ => panic!("`{action}` is not a step"),
        }
        None
    }

    fn command(&self, words: &[&str]) -> Answer {
        match words {
            [arguments @ .., "<", file] => {
                let input = fs::read(self.scratch.path(file)).unwrap();
                self.scratch.run(arguments, &input)
            }
            [rest @ .., ">", file] => {
                let answer = self.command(rest);
                fs::write(self.scratch.path(file), &answer.text).unwrap();
                answer
            }
            arguments => self.scratch.run(arguments, b""),
        }
    }

    fn post(&mut self, request: &str) -> Answer {
        let (path, body) = request.split_once(' ').unwrap();
        let mut body: Map<String, Value> = serde_json::from_str(body).unwrap();
        let file = body.get("file").and_then(Value::as_str).unwrap_or_default();
        let file = self.scratch.path(file);
        for (key, value) in &mut body {
            match value.as_str() {
                Some("<last>") => *value = self.last[key].clone(),
                Some("<file>") => *value = fs::read_to_string(&file).unwrap().into(),
                _ => {}
            }
        }
        let server = self.server.as_ref().unwrap();
        let answer = server.ask("POST", path, &Value::from(body).to_string());
        if let Ok(Value::Object(keys)) = serde_json::from_str(&answer.text) {
            self.last.extend(keys);
        }
        answer
    }
}

fn check(expected: &[&str], answer: &Answer) -> Result<(), String> {
    let statuses = expected[0].strip_prefix("status ").unwrap();
    let status = answer.status.to_string();
    if !statuses.split(" or ").any(|wanted| wanted == status) {
        return Err(format!("The status is {status}, and should be {statuses}."));
    }
    let mut patterns = String::new();
    for line in &expected[1..] {
        match line.strip_prefix("holds ") {
            Some(text) if answer.text.contains(text) => {}
            Some(text) => return Err(format!("There is no `{text}` in:\n{}", answer.text)),
            None => patterns += line,
        }
    }
    if patterns.is_empty() {
        return Ok(());
    }
    let (patterns, found) = (values(&patterns).unwrap(), values(&answer.text)?);
    pattern::compare(&patterns, &found).map_err(|difference| format!("answers{difference}"))
}

/// Reads JSON values that follow one another, as a list.
fn values(text: &str) -> Result<Value, String> {
    let values = Deserializer::from_str(text).into_iter::<Value>();
    let list: Result<Value, _> = values.collect();
    list.map_err(|error| format!("This is not JSON ({error}):\n{text}"))
}
