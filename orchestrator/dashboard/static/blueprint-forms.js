// The dialogs that upload, show, place and remove a blueprint.
import { actionForm } from './action-form.js'
import { callApi } from './api.js'
import { BlockPicture } from './block-picture.js'
import { field, openDialog, openForm } from './dialogs.js'
import { h } from './dom.js'
import { spaced } from './format.js'

export function uploadForm() {
  const file = h('input', { type: 'file', required: true })
  const name = h('input', { maxlength: 64, placeholder: 'the file’s' })
  const replace = h('input', { type: 'checkbox' })
  const fields = [
    field('File', file, '.schem, .litematic, .nbt, .schematic or .json, up to 16 MB.'),
    field('Name', name),
    field('Replace', replace, 'If there is one of that name.'),
  ]
  openForm('Upload a blueprint', fields, {
    label: 'Upload',
    async send() {
      const [chosen] = file.files ?? []
      const query = { file_name: chosen.name.slice(-100), replace: String(replace.checked) }
      const parameters = new URLSearchParams({ ...query, ...(name.value && { name: name.value }) })
      /** @type {Api.BlueprintSummary} */
      const added = await callApi(`blueprints?${parameters}`, chosen)
      return [`Added ${added.name}, of ${added.blocks} blocks.`, ...added.notes].join(' ')
    },
  })
}

/** @param {string} name */
export async function showBlueprint(name) {
  const query = new URLSearchParams({ name })
  /** @type {[Api.BlueprintReport, Api.Blueprint]} */
  const [report, blocks] = await Promise.all([
    callApi(`blueprints/report?${query}`),
    callApi(`blueprints/blocks?${query}`),
  ])
  const rows = Object.entries(report.materials).map(([item, count]) => {
    const lacking = report.missing[item]
    const note = lacking && h('span', 'quiet', ` · ${lacking} not in storage`)
    return h('li', {}, h('div', {}, `${count} ${spaced(item)}`, note))
  })
  const left = Object.keys(report.unplaceable).map(spaced).join(', ')
  const notes = [...report.notes, left && `No player could place: ${left}.`]
  const picture = new BlockPicture()
  const list = h('ul', { class: 'places', 'aria-label': 'Materials' }, rows)
  openDialog(name, h('div', {}, picture.element, h('p', 'quiet', notes.join(' ')), list))
  await picture.show(blocks)
}

/** @param {string} name empty for the first that there is */
export async function buildForm(name) {
  /** @type {Api.BlueprintSummary[]} */
  const known = name ? [] : await callApi('blueprints')
  if (!name && !known.length) throw new Error('There are no blueprints. Upload one under Crew.')
  await actionForm('', { action: 'build', values: { blueprint: name || known[0].name } })
}

/** @param {string} name */
export function removeBlueprintForm(name) {
  openForm(`Remove ${name}?`, [h('p', {}, 'Jobs that are to build it later will fail.')], {
    label: 'Remove the blueprint',
    kind: 'danger solid',
    async send() {
      await callApi('blueprints/remove', { name })
      return `Removed ${name}.`
    },
  })
}
