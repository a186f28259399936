//! An allow-list over merman's own checks, which pass links and a table's `background`.

use std::collections::HashSet;

const ELEMENTS: &str = "svg g defs style title desc symbol use marker clipPath switch foreignObject \
    path rect circle ellipse line polygon polyline text tspan linearGradient radialGradient stop \
    filter feDropShadow div span p br b i u s em strong small sub sup code ul ol li hr table \
    thead tbody tr th td";

const ATTRIBUTES: &str = "id class style role href viewBox preserveAspectRatio transform \
    transform-origin x y x1 y1 x2 y2 cx cy dx dy r rx ry d points width height opacity fill \
    fill-opacity fill-rule stroke stroke-width stroke-opacity stroke-dasharray stroke-dashoffset \
    stroke-linecap stroke-linejoin stroke-miterlimit clip-path clip-rule filter display overflow \
    visibility shape-rendering color font-family font-size font-style font-weight text-anchor \
    text-decoration dominant-baseline alignment-baseline space marker-start marker-mid marker-end \
    markerWidth markerHeight markerUnits refX refY orient offset stop-color stop-opacity \
    gradientUnits stdDeviation flood-color flood-opacity data-look data-color-id";

pub fn clean(svg: &str) -> String {
    ammonia::Builder::empty()
        .tags(ELEMENTS.split(' ').collect())
        .clean_content_tags(HashSet::from(["script"]))
        .generic_attributes(ATTRIBUTES.split(' ').collect())
        .generic_attribute_prefixes(HashSet::from(["aria-"]))
        .attribute_filter(|_, name, value| {
            (name != "href" || value.starts_with('#')).then_some(value.into())
        })
        .clean(svg)
        .to_string()
}
