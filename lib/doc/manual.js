// Searches ENTRIES, which entries.js defines as [text, detail, address].
"use strict";

const MOST_RESULTS = 50;
const search = document.getElementById("search");
const results = document.getElementById("results");

function element(tag, text) {
    const made = document.createElement(tag);
    made.textContent = text;
    return made;
}

// A whole word ranks above the start of one, and that above any other part.
function rank(text, word) {
    const parts = text.split(/[^a-z0-9_]+/);
    return parts.includes(word) ? 0 : parts.some((part) => part.startsWith(word)) ? 1 : 2;
}

function find(words) {
    return ENTRIES.map((entry) => ({ entry, text: `${entry[0]} ${entry[1]}`.toLowerCase() }))
        .filter(({ text }) => words.every((word) => text.includes(word)))
        .map(({ entry, text }) => ({ entry, order: rank(text, words[0]) }))
        .sort((a, b) => a.order - b.order)
        .map(({ entry }) => entry);
}

function show() {
    const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
    const found = words.length ? find(words) : [];

    results.replaceChildren(...found.slice(0, MOST_RESULTS).map(([text, detail, address]) => {
        const link = element("a", "");
        link.href = address;
        link.append(element("code", text), element("span", detail));
        return link;
    }));
    if (found.length === 0) {
        results.append(element("p", "Nothing matches."));
    } else if (found.length > MOST_RESULTS) {
        results.append(element("p", `${found.length - MOST_RESULTS} more. Add a word to narrow it.`));
    }
    results.hidden = words.length === 0;
}

search.value ||= new URLSearchParams(location.search).get("q") ?? "";
if (location.search) {
    show();
}
search.addEventListener("input", show);
search.addEventListener("focus", show);
document.addEventListener("click", (event) => {
    results.hidden ||= event.target !== search;
});
document.addEventListener("keydown", (event) => {
    const stops = [search, ...results.querySelectorAll("a")];
    const here = stops.indexOf(document.activeElement);
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];

    if (event.key === "/" && here < 0) {
        search.focus();
        event.preventDefault();
    } else if (event.key === "Escape") {
        results.hidden = true;
    } else if (event.key === "Enter" && here === 0) {
        stops[1]?.click();
    } else if (step && here >= 0) {
        stops[here + step]?.focus();
        event.preventDefault();
    }
});
