// memlab's scenario for the example page: the same entry and exit as leaklab's.
'use strict';

module.exports = {
  url: () => process.env.PAGE_URL,
  action: (page) => page.click('a[href="#player"]'),
  back: (page) => page.goBack(),
};
