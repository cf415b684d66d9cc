// memlab's scenario for the accuracy benchmark's pages.
'use strict';

module.exports = {
  url: () => process.env.PAGE_URL,
  action: (page) => page.click('#open'),
  back: (page) => page.goBack(),
};
