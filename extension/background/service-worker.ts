import browser from 'webextension-polyfill';
import { hostLink } from './host-link.ts';
import { openOnClick } from './notifications.ts';
import { servePopup } from './popup-service.ts';
import { serveTabs } from './tab-service.ts';
import { reloadIfOutdated } from './upgrade.ts';

serveTabs();
servePopup();
openOnClick();
hostLink.onState((state) => state.connected && void reloadIfOutdated(state.hostVersion));

// Chrome starts a stopped service worker only for an event that it listens to. The message is a content script's.
const connect = (): void => hostLink.connect();
browser.runtime.onStartup.addListener(connect);
browser.runtime.onInstalled.addListener(connect);
browser.runtime.onMessage.addListener(connect);
browser.alarms.onAlarm.addListener(connect);
void browser.alarms.create('connect', { periodInMinutes: 0.5 });
connect();
