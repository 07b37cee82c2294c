//! One log event as a line of JSON.
//!
//! `tracing-subscriber` has such a format, but it lists only the spans that a thread has entered. An event that names
//! its span as its parent, as a worker's do, would lose its lease there.

use std::fmt;

use serde::Serialize;
use serde_json::{Map, Value};
use tracing::{Event, Subscriber};
use tracing_subscriber::fmt::format::{JsonFields, Writer};
use tracing_subscriber::fmt::time::FormatTime;
use tracing_subscriber::fmt::{FmtContext, FormatEvent, FormatFields, FormattedFields};
use tracing_subscriber::registry::LookupSpan;

type Fields = Map<String, Value>;

#[derive(Serialize)]
struct EventView {
    timestamp: String,
    level: &'static str,
    message: Option<Value>,
    #[serde(flatten)]
    fields: Fields,
    /// The outermost comes first.
    spans: Vec<SpanView>,
}

#[derive(Serialize)]
struct SpanView {
    name: &'static str,
    #[serde(flatten)]
    fields: Fields,
}

/// The format of a layer whose fields are [`JsonFields`].
pub struct JsonLine<Clock> {
    clock: Clock,
}

impl<Clock> JsonLine<Clock> {
    pub fn new(clock: Clock) -> Self {
        Self { clock }
    }
}

impl<Spans, Clock> FormatEvent<Spans, JsonFields> for JsonLine<Clock>
where
    Spans: Subscriber + for<'a> LookupSpan<'a>,
    Clock: FormatTime,
{
    fn format_event(&self, context: &FmtContext<Spans, JsonFields>, mut writer: Writer, event: &Event) -> fmt::Result {
        let mut timestamp = String::new();
        self.clock.format_time(&mut Writer::new(&mut timestamp))?;

        let mut fields_json = String::new();
        context.format_fields(Writer::new(&mut fields_json), event)?;
        let mut fields = parse_fields(&fields_json);
        let message = fields.remove("message");

        let mut spans = Vec::new();
        if let Some(scope) = context.event_scope() {
            for span in scope.from_root() {
                let fields = match span.extensions().get::<FormattedFields<JsonFields>>() {
                    Some(json) => parse_fields(json),
                    None => Fields::new(),
                };
                spans.push(SpanView { name: span.name(), fields });
            }
        }

        let view = EventView { timestamp, level: event.metadata().level().as_str(), message, fields, spans };
        let line = serde_json::to_string(&view).map_err(|_| fmt::Error)?;
        writeln!(writer, "{line}")
    }
}

/// [`JsonFields`] gives fields as the text of an object, or as no text if there are none.
fn parse_fields(json: &str) -> Fields {
    serde_json::from_str(json).unwrap_or_default()
}
