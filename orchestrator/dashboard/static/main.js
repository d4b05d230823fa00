// Shows the view that the address names, and keeps it and the top bar up to date.
import { messageOf } from './api.js'
import { botView } from './bot-view.js'
import { commands } from './commands.js'
import { CrewView } from './crew-view.js'
import { closeDialogs, toast } from './dialogs.js'
import { byId, h, keepingFocus, patch } from './dom.js'
import { ignoreDoubleClicks } from './double-clicks.js'
import { experimentsView } from './experiments-view.js'
import { fleetView } from './fleet-view.js'
import { formatTime } from './format.js'
import { JobsView } from './jobs-view.js'
import { live } from './live.js'
import { pick } from './map-targets.js'
import { externalLink, flowerLink } from './widgets.js'

/**
 * The view that is shown. Its `query` chooses the events that the server sends.
 * @type {{title: string, element: HTMLElement, query?: Record<string, string>, update(): void}}
 */
let view

function navigate() {
  const [, page, name] = location.hash.split('/')
  closeDialogs()
  pick(undefined)
  if (page === 'bots' && name) view = botView(name)
  else if (page === 'jobs') view = new JobsView(name)
  else if (page === 'crew') view = new CrewView()
  else view = page === 'experiments' ? experimentsView() : fleetView()
  view.element.hidden = true
  byId('view').replaceChildren(view.element)
  live.watch(view.query)
  showTopBar()
}

live.onRound = () => {
  showTopBar()
  if (!live.fleet) return
  view.element.hidden = false
  keepingFocus(() => view.update())
}

function showTopBar() {
  const { fleet, trouble } = live
  const own = fleet && fleet.name !== 'default' ? fleet.name : 'minefleet'
  document.title = `${trouble ? 'Lost · ' : ''}${view.title} · ${own}`
  /** @type {(title: string, href: string) => HTMLElement} */
  const link = (title, href) =>
    h('a', { href, 'aria-current': view.title === title && 'page' }, title)
  patch(
    byId('pages'),
    link('Fleet', '#/'),
    link('Crew', '#/crew'),
    link('Jobs', '#/jobs'),
    link('Experiments', '#/experiments'),
    externalLink('openapi.json', 'API'),
    flowerLink('/', 'Flower'),
  )
  patch(byId('skip'), `Skip to the ${view.title === 'Fleet' ? 'bots' : 'content'}`)
  patch(byId('connection'), trouble ? 'Lost' : fleet ? 'Live' : 'Connecting')
  document.body.classList.toggle('is-live', Boolean(fleet && !trouble))
  document.body.classList.toggle('is-lost', Boolean(trouble))
  const since = fleet ? ` This page shows ${formatTime(live.heardAt)}, and keeps trying.` : ''
  patch(byId('lost'), trouble && [h('b', {}, 'No connection to the fleet. '), trouble, since])
  byId('lost').hidden = !trouble
}

byId('skip').onclick = () => {
  const firstBot = view.element.querySelector('.bots a')
  const target = firstBot instanceof HTMLElement ? firstBot : byId('view')
  target.focus()
}

ignoreDoubleClicks()
document.addEventListener('click', async ({ target }) => {
  const button = target instanceof Element && target.closest('[data-command]')
  if (!(button instanceof HTMLElement) || button.ariaBusy) return
  button.ariaBusy = 'true'
  try {
    await commands[button.dataset.command ?? ''](button.dataset.subject ?? '')
  } catch (error) {
    toast(messageOf(error), 'bad')
  }
  button.ariaBusy = null
})

document.addEventListener('keydown', (event) => {
  const search = document.querySelector('input[aria-keyshortcuts="/"]')
  const isTyping = event.target instanceof Element && event.target.closest('input, select, dialog')
  if (event.key !== '/' || isTyping || !(search instanceof HTMLElement)) return
  event.preventDefault()
  search.focus()
})

addEventListener('hashchange', () => {
  navigate()
  byId('view').focus({ preventScroll: true })
  scrollTo(0, 0)
})
navigate()
