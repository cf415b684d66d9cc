'use strict';
// The app. The installed build says which of its leaks are planted.
const leaks = new Set(process.argv.slice(2));
const listeners = [];
const handles = { global: [], local: [], tracked: [] };

class Component {
  constructor(type, id, text, flags, top, bottom, children = []) {
    Object.assign(this, { type, id, text, flags, top, bottom, children });
  }
}

class IndexPage {
  constructor() {
    const label = new Component('Text', '', 'Player', '', 340, 420);
    this.components = [
      new Component('Text', 'title', 'Home', '', 100, 260),
      new Component('Row', 'open_player', '', 'clickable', 300, 460, [label]),
      new Component('Button', 'broken', 'Broken', 'clickable', 1300, 1460),
      new Component('TextInput', 'search', '', 'clickable', 1500, 1660),
    ];
  }

  onClick(component) {
    if (component.id === 'open_player') router.open('Player');
    if (component.id === 'search') component.flags = 'clickable focused';
  }
}

class PlayerPage {
  constructor() {
    this.components = [new Component('Text', 'title', 'Now playing', '', 100, 260)];
    this.cover = new ArrayBuffer(100 * 1024);
    this.waveform = new Array(1024).fill(0);
    listeners.push(this);
    if (leaks.has('global_handle')) handles.global.push(this);
    if (leaks.has('tracked')) handles.tracked.push({ address: 0x5010 + 16 * handles.tracked.length, JSObject: this });
    if (leaks.has('local_handle')) handles.local.push(this);
  }

  aboutToDisappear() {
    if (!leaks.has('page')) listeners.splice(listeners.indexOf(this), 1);
  }
}

class Router {
  pages = [new IndexPage()];

  open(name) {
    if (name === 'Player') this.pages.push(new PlayerPage());
  }

  back() {
    if (this.pages.length === 1) return false;
    this.pages.pop().aboutToDisappear();
    return true;
  }
}

class EntryAbility {
  constructor(router) {
    this.router = router;
  }
}

const router = new Router();
handles.global.push(new EntryAbility(router));

module.exports = { router, handles, moduleRecord: { listeners } };
