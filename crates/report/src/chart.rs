//! Lines with their intervals, as SVG.

use maud::{Html, html};
use plotters::prelude::*;
use sought_core::Measure;

/// Okabe and Ito's colours, which colour-blind readers can tell apart. Past these, lines are dashed.
const COLOURS: [RGBColor; 7] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(230, 159, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(86, 180, 233),
    RGBColor(40, 40, 40),
];

/// The names of the lines, in their order.
pub fn legend<'a>(names: impl Iterator<Item = &'a String>) -> Html {
    html! {
        div.legend {
            @for (line, name) in names.enumerate() {
                @let (RGBColor(red, green, blue), is_dashed) = style(line);
                @let dashes = if is_dashed { "dashed" } else { "solid" };
                span { i style={ "border-top: 3px " (dashes) " rgb(" (red) "," (green) "," (blue) ")" } {} (name) }
            }
        }
    }
}

/// Each line has a measure for each step, from 1.
pub fn lines(steps: &str, lines: &[&[Measure]]) -> Html {
    let mut svg = String::new();
    draw(&mut svg, steps, lines).expect("drawing into a string cannot fail");
    Html::from_already_escaped(svg)
}

fn style(line: usize) -> (RGBColor, bool) {
    (COLOURS[line % COLOURS.len()], line >= COLOURS.len())
}

fn draw(svg: &mut String, steps: &str, lines: &[&[Measure]]) -> Result<(), Box<dyn std::error::Error>> {
    let ends =
        lines.iter().copied().flatten().flat_map(|measure| [measure.low, Some(measure.value), measure.high]);
    let (low, high) =
        ends.flatten().fold((f64::MAX, f64::MIN), |(low, high), end| (low.min(end), high.max(end)));
    let (margin, last) =
        (0.03 * (high - low).max(0.01), lines.iter().map(|line| line.len()).fold(2, usize::max));

    let area = SVGBackend::with_string(svg, (560, 320)).into_drawing_area();
    let mut chart = ChartBuilder::on(&area)
        .margin(10)
        .x_label_area_size(40)
        .y_label_area_size(48)
        .build_cartesian_2d(1..last, low - margin..high + margin)?;
    let (font, grey) = (("sans-serif", 16), RGBColor(228, 231, 237));
    chart
        .configure_mesh()
        .x_desc(steps)
        .y_labels(6)
        .max_light_lines(1)
        .light_line_style(TRANSPARENT)
        .bold_line_style(grey)
        .label_style(font)
        .draw()?;
    // The first line is drawn last, on top.
    for (number, line) in lines.iter().enumerate().rev() {
        let (colour, is_dashed) = style(number);
        let along = |end: fn(&Measure) -> Option<f64>| {
            line.iter().enumerate().filter_map(move |(step, measure)| Some((step + 1, end(measure)?)))
        };
        let band: Vec<_> = along(|it| it.low).chain(along(|it| it.high).rev()).collect();
        chart.draw_series([Polygon::new(band, colour.mix(0.12))])?;
        let (values, stroke) = (along(|it| Some(it.value)), colour.stroke_width(2));
        match is_dashed {
            true => chart.draw_series(DashedLineSeries::new(values, 6, 4, stroke))?,
            false => chart.draw_series(LineSeries::new(values, stroke))?,
        };
    }
    Ok(area.present()?)
}
