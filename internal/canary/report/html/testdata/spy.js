// @ts-check
// The test's server puts this at the top of a page, ahead of its policy, to
// record what a reader would find in the browser's console.

/** @type {string[]} */
const incidents = [];
Object.assign(window, { incidents });
addEventListener("error", (event) => incidents.push(`error: ${event.message}`));
addEventListener("unhandledrejection", (event) => incidents.push(`rejection: ${event.reason}`));
addEventListener("securitypolicyviolation", (event) => incidents.push(`refused by ${event.violatedDirective}: ${event.blockedURI}`));
