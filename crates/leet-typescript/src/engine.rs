//! QuickJS, under limits of time and memory. It has no file, network or process access to give.

use std::cell::Cell;
use std::rc::Rc;
use std::time::{Duration, Instant};

use leet_model::{Place, Quoted, nearest_word};
use leet_rules::Fault;
use rquickjs::{
    Coerced, Context, Ctx, FromJs, Function, Module, Object, Persistent, Promise, Runtime, Value,
};

use crate::modules::Modules;
use crate::query::Mistake;

/// For one rule at one step, and for one stretch of a probe between two of its steps.
const TIME_LIMIT: Duration = Duration::from_secs(3);
const MEMORY_LIMIT: usize = 256 << 20;
const STACK_LIMIT: usize = 512 << 10;

pub struct Engine {
    // Values must be dropped before their runtime.
    calls: Persistent<Object<'static>>,
    context: Context,
    deadline: Rc<Cell<Instant>>,
    pub modules: Modules,
}

impl Engine {
    pub fn new() -> Result<Self, Fault> {
        let start = || -> rquickjs::Result<Self> {
            let runtime = Runtime::new()?;
            let (modules, deadline) =
                (Modules::default(), Rc::new(Cell::new(Instant::now() + TIME_LIMIT * 10)));
            runtime.set_memory_limit(MEMORY_LIMIT);
            runtime.set_max_stack_size(STACK_LIMIT);
            runtime.set_loader(modules.clone(), modules.clone());
            let watched = deadline.clone();
            runtime.set_interrupt_handler(Some(Box::new(move || Instant::now() > watched.get())));
            let context = Context::full(&runtime)?;
            let calls = context.with(|ctx| {
                let calls: Object = Module::import(&ctx, "leet:calls.js")?.finish()?;
                let print = Function::new(ctx.clone(), |text: String| {
                    eprintln!("rule: {}", Quoted(&text))
                })?;
                calls.get::<_, Function>("giveConsole")?.call::<_, ()>((print,))?;
                Ok::<_, rquickjs::Error>(Persistent::save(&ctx, calls))
            })?;
            Ok(Self { calls, context, deadline, modules })
        };
        start().map_err(|error| Fault {
            message: format!("cannot start the engine for rule files: {error}"),
            place: None,
            help: None,
        })
    }

    /// Runs some work in the engine. A fault with no place of its own is put at `origin`: a rule, and a key in it.
    pub fn with<T>(
        &self,
        origin: Option<(&Place, &str)>,
        work: impl for<'js> FnOnce(Calls<'js, '_>) -> rquickjs::Result<T>,
    ) -> Result<T, Fault> {
        self.context.with(|ctx| {
            let calls = self.calls.clone().restore(&ctx).map(|object| Calls {
                ctx: ctx.clone(),
                object,
                deadline: &self.deadline,
            });
            calls
                .inspect(Calls::allow_time)
                .and_then(work)
                .map_err(|error| self.fault(&ctx, &error, origin))
        })
    }

    fn fault(
        &self,
        ctx: &Ctx<'_>,
        error: &rquickjs::Error,
        origin: Option<(&Place, &str)>,
    ) -> Fault {
        let timed_out = Instant::now() > self.deadline.replace(Instant::now() + TIME_LIMIT);
        let thrown = ctx.catch();
        if let Some(fault) = self.modules.fault.take() {
            return fault;
        }
        let property = |key: &str| {
            thrown.as_object()?.get::<_, Value>(key).ok().filter(|value| !value.is_undefined())
        };
        let text = |value: Value<'_>| {
            Coerced::<String>::from_js(&value.ctx().clone(), value)
                .map(|text| text.0)
                .unwrap_or_default()
        };
        let said = text(thrown.clone());
        let known = property("known")
            .and_then(|known| Vec::<String>::from_js(ctx, known).ok())
            .unwrap_or_default();
        let is_ours =
            thrown.as_object().is_some_and(|object| object.contains_key("word").unwrap_or(false));
        let message = match error {
            _ if timed_out => format!("the rule ran for more than {} s", TIME_LIMIT.as_secs()),
            rquickjs::Error::WouldBlock => {
                "the rule waits for a promise that nothing will resolve".to_owned()
            }
            rquickjs::Error::Exception if is_ours => said.trim_start_matches("Error: ").to_owned(),
            rquickjs::Error::Exception
                if !thrown.is_null() && !said.is_empty() && !said.contains("out of memory") =>
            {
                format!("the rule threw {said}")
            }
            rquickjs::Error::Exception | rquickjs::Error::Allocation => {
                format!("the rule used more than {} MB of memory", MEMORY_LIMIT >> 20)
            }
            _ => format!("the rule failed: {error}"),
        };
        let stack = property("stack").map(text).unwrap_or_default();
        let own = self.modules.place(&stack);
        let word = property("word")
            .map(text)
            .or_else(|| origin.filter(|_| own.is_none()).map(|(_, key)| key.to_owned()));
        self.explain(
            Mistake { message, word, known },
            own.or_else(|| origin.map(|(place, _)| place.clone())),
        )
    }

    /// A mistake at, or a few lines after, a place.
    pub fn explain(
        &self,
        Mistake { message, word, known }: Mistake,
        place: Option<Place>,
    ) -> Fault {
        let nearest = word.as_ref().and_then(|word| nearest_word(word, known.iter().cloned()));
        let help = nearest
            .map(|nearest| format!("did you mean `{nearest}`?"))
            .or_else(|| (!known.is_empty()).then(|| format!("there are {}", known.join(", "))));
        let place =
            place.map(|place| word.map_or(place.clone(), |word| self.modules.narrow(place, &word)));
        Fault { message, place: place.map(Box::new), help }
    }
}

/// The functions of `api/calls.js`.
pub struct Calls<'js, 'e> {
    pub ctx: Ctx<'js>,
    object: Object<'js>,
    deadline: &'e Cell<Instant>,
}

impl<'js> Calls<'js, '_> {
    pub fn call<T: FromJs<'js>>(
        &self,
        name: &str,
        arguments: impl rquickjs::function::IntoArgs<'js>,
    ) -> rquickjs::Result<T> {
        self.object.get::<_, Function>(name)?.call(arguments)
    }

    /// The time that the app takes over a probe's step is not the rule's.
    pub fn allow_time(&self) {
        self.deadline.set(Instant::now() + TIME_LIMIT);
    }

    /// Runs jobs until the promise is settled, or until none is left, which gives `None`.
    pub fn drive<T: FromJs<'js>>(&self, promise: &Promise<'js>) -> rquickjs::Result<Option<T>> {
        match promise.finish() {
            Err(rquickjs::Error::WouldBlock) => Ok(None),
            result => result.map(Some),
        }
    }
}
