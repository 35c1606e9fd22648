'use strict';
// The Date header of a response, which is formatted once a second.

// A program's fake clock must not date its responses.
const RealDate = Date;
const { now } = Date;
const date = { second: Number.NaN, text: '', line: '' };

/** @returns {{ text: string, line: string }} The value, and its line in HTTP/1. */
function currentDate() {
  const second = Math.floor(now() / 1000);
  if (second !== date.second) {
    date.second = second;
    date.text = new RealDate(second * 1000).toUTCString();
    date.line = ['Date: ', date.text, '\r\n'].join('');
  }
  return date;
}

module.exports = { currentDate };
