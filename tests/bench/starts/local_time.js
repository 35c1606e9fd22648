'use strict';
// For startup_order.py: dates in the machine's time zone, for which ICU starts.

const now = new Date();
const midnight = new Date(now.getFullYear(), now.getMonth(), now.getDate());
midnight.setHours(midnight.getHours() + now.getTimezoneOffset() / 60);
console.log(now.toISOString(), String(midnight), Date.parse(now.toUTCString()));
