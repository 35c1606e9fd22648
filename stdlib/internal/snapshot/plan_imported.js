'use strict';
// Build time only: ES modules as subtrees for internal/snapshot/out_of_order. A graph is linked before any of it runs,
// so linking is one subtree, and each stretch of the evaluation that needs nothing of the launch is another.

const { fetchRecord, isLoaded, link, NO_ATTRIBUTES } = require('internal/modules/esm/loader');
const { native, Status } = require('internal/modules/esm/record');
const { evaluateInTurn, subtrees } = require('internal/snapshot/adopt');
const { linkedEntry } = require('internal/snapshot/prepare');
const { separableModules } = require('internal/snapshot/steps');

/** @import { AnyRecord } from 'internal/modules/esm/types' */
/** @import { ImportedGraph, Left, Plan } from 'internal/snapshot/types' */

/** @typedef {ImportedGraph & { steps: AnyRecord[], isStep: Set<AnyRecord>, nextStep: number }} Graph */

/** A longer one ends with its package, so that less is lost if the launch cannot adopt it. */
const SHORTEST_STRETCH = 16;

/** @type {(record: AnyRecord) => boolean} */
const isEvaluated = (record) => record.status === Status.EVALUATED;
/** @type {(record: AnyRecord) => string | undefined} */
const packageOf = ({ url }) => /^.*\/node_modules\/[^/]+/.exec(url)?.[0];
/** @type {(record: AnyRecord) => string} As a running module is named. */
const scriptOf = (record) => (record.isCommonJs ? record.filename : record.url);

const entry = linkedEntry();
const entrySteps = entry === undefined ? [] : separableModules(entry);
/** This is loaded before any subtree is tried. */
const finishedBeforeStop = new Set(entrySteps.filter(isEvaluated));
const stopped = entrySteps.find((step) => !finishedBeforeStop.has(step));
/** By the root's URL. @type {Map<string, Graph>} */
const graphs = new Map();

/** @type {(url: string) => Plan | undefined} */
function planLink(url) {
  if (isLoaded(url)) return undefined;
  return {
    name: `the imports of ${url}`,
    onlyLinks: true,
    load: () => void link(fetchRecord({ url }, NO_ATTRIBUTES)),
    keep(subtree) {
      subtrees.linked[url] = subtree;
    },
  };
}

/** @type {(url: string) => Graph | undefined} */
function graphAt(url) {
  if (!graphs.has(url) && url.startsWith('file:') && isLoaded(url)) {
    const root = fetchRecord({ url }, NO_ATTRIBUTES);
    const steps = separableModules(root);
    graphs.set(url, { dependencies: root.dependencies, stretches: [], steps, isStep: new Set(steps), nextStep: 0 });
  }
  return graphs.get(url);
}

/**
 * The step with the rest of its cycle. Undefined if one of those is left for the launch, or needs another that is.
 * @type {(step: AnyRecord, planned: Set<AnyRecord>, graph: Graph, left: Left) => Set<AnyRecord> | undefined}
 */
function modulesOf(step, planned, graph, left) {
  const cycle = new Set([step]);
  for (const record of cycle) {
    if (record === stopped || left.has(record) || left.has(scriptOf(record))) return undefined;
    for (const dependency of record.dependencies ?? []) {
      if (planned.has(dependency) || isEvaluated(dependency)) continue;
      if (dependency !== step && graph.isStep.has(dependency)) return undefined;
      cycle.add(dependency);
    }
  }
  return cycle;
}

/** @type {(url: string, first: number, left: Left) => Plan | undefined} From that step of the graph at that URL. */
function planEvaluation(url, first, left) {
  const graph = graphAt(url);
  if (graph === undefined || first < graph.nextStep) return undefined;
  const { steps, stretches, dependencies } = graph;
  /** @type {AnyRecord[]} */
  const records = [];
  /** @type {Set<AnyRecord>} */
  const planned = new Set();
  let end = first;
  for (; end < steps.length && !native.isGraphAsync(steps[end]); end++) {
    if (isEvaluated(steps[end])) continue;
    if (records.length >= SHORTEST_STRETCH && packageOf(steps[end]) !== packageOf(records[records.length - 1])) break;
    const modules = modulesOf(steps[end], planned, graph, left);
    if (modules === undefined) break;
    for (const record of modules) planned.add(record);
    records.push(steps[end]);
  }
  if (records.length === 0) return undefined;

  /** @type {(start: number, stop: number) => AnyRecord[]} With those of other subtrees, which may not be adopted. */
  const unfinishedIn = (start, stop) => steps.slice(start, stop).filter((step) => !finishedBeforeStop.has(step));
  let turn = 0;
  return {
    name: records[records.length - 1].url,
    sourceModules: [...planned].filter(({ isSource }) => isSource).length,
    isTriedAgain: true,
    load: evaluateInTurn.bind(undefined, records, (index) => {
      turn = index;
    }),
    keep(subtree) {
      stretches.push(
        { records: unfinishedIn(graph.nextStep, first), subtree: undefined },
        { records: unfinishedIn(first, end), subtree },
      );
      graph.nextStep = end;
      subtrees.imported[url] = { dependencies, stretches };
    },
    discard() {
      const isBlamed = [...planned].some((record) => left.has(scriptOf(record)));
      if (!isBlamed) left.add(records[turn]);
    },
  };
}

module.exports = { planEvaluation, planLink };
