// What the user should hear of, once each. It goes to the log, and to a file in the world's folder
// that minefleet's commands print and then remove.
const fs = require('node:fs')
const path = require('node:path')
const { VERSION } = require('./data/registry')
const log = require('./log')

const FILE_NAME = 'notices.txt'
const MAX_SUBJECTS = 2000
const MAX_NAME_LENGTH = 100

const reported = new Set()
/** @type {string[]} */
const messages = []
/** @type {Map<string, string[]>} gathered by kind, so that one line names many */
const replacements = new Map()

/** @param {string} subject */
function isNew(subject) {
  if (reported.has(subject) || reported.size >= MAX_SUBJECTS) return false
  reported.add(subject)
  return true
}

/** @param {string} message @param {string} [subject] only its first message is kept */
function warn(message, subject = message) {
  if (isNew(subject)) messages.push(message)
}

/** @param {'blocks' | 'items' | 'biomes'} kind @param {string} name @param {string} standIn */
function reportReplaced(kind, name, standIn) {
  if (!isNew(`${kind} ${name}`)) return
  const pair = `${name.slice(0, MAX_NAME_LENGTH)} by ${standIn}`
  replacements.set(kind, [...(replacements.get(kind) ?? []), pair])
}

/** @param {string | null} directory */
function flushNotices(directory) {
  for (const [kind, pairs] of replacements) {
    messages.push(
      `The save has ${kind} that are unknown in Minecraft ${VERSION}. Replaced: ${pairs.sort().join(', ')}.`,
    )
  }
  replacements.clear()
  const lines = messages.splice(0).map((message) => message.replace(/\p{Cc}/gu, ' '))
  for (const line of lines) log.warning(line)
  if (directory && lines.length > 0) {
    fs.appendFileSync(path.join(directory, FILE_NAME), `${lines.join('\n')}\n`)
  }
}

module.exports = { warn, reportReplaced, flushNotices }
