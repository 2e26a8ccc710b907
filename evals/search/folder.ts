// The folder of a made-up company, and questions that share no key word with the passage that answers them, nor with
// its heading or its file's name. A model wrote all of it, before anything was tuned.

type Section = [heading: string, text: string, question?: string];

export const FOLDER: Record<string, Section[]> = {
  'absence.md': [
    [
      'Annual leave',
      'Staff are entitled to 28 days of annual leave, which must be booked two weeks ahead.',
      'How much vacation do I get?',
    ],
    [
      'Sickness',
      'An employee who is unwell must phone their manager before nine. A medical certificate is required from the third day.',
      'I woke up with the flu. Whom do I notify?',
    ],
    [
      'Bereavement',
      'Five paid days are granted on the death of a close relative, and one more for the funeral.',
      'My grandmother passed away, can I take time off?',
    ],
    [
      'Parental leave',
      'Mothers and fathers receive sixteen weeks at full salary after a birth or an adoption.',
      'We are expecting a baby. What am I entitled to?',
    ],
    ['Jury service', 'Anyone summoned by a court keeps their normal pay. Hand the summons to Personnel.'],
    ['Sabbaticals', 'After seven years of service, an unpaid break of up to six months can be agreed.'],
    ['Public holidays', 'The offices close on national holidays and between 24 December and 1 January.'],
    ['Volunteering', 'Two days a year may be spent helping a registered charity.'],
    ['Lateness', 'Repeated late arrival is discussed with the team lead and noted in the personnel file.'],
    ['Carrying over', 'Up to five unused days move to the next year, and expire on 31 March.'],
  ],
  'pay.md': [
    [
      'Pay day',
      'Salaries are transferred on the 25th of each month, or on the Friday before if that is a weekend.',
      'When do my wages reach the bank?',
    ],
    [
      'Pension',
      'The company adds 6% of gross salary to each employee’s pension fund.',
      'Is there help with saving for retirement?',
    ],
    [
      'Overtime',
      'Hours beyond forty in a week are compensated at one and a half times the usual rate.',
      'Do I earn extra for staying late?',
    ],
    [
      'Referrals',
      'A reward of 1,500 euros goes to anyone who recommends a candidate that we then hire.',
      'Is there a bonus if my friend gets a job here?',
    ],
    ['Payslips', 'Payslips are published in the portal three days before the transfer.'],
    ['Salary reviews', 'Salaries are reviewed each April against market data and the last appraisal.'],
    ['Advances', 'In hardship, up to half a month’s salary can be advanced and repaid over six months.'],
    ['Share options', 'Options vest over four years, with a cliff after the first twelve months.'],
    ['Tax forms', 'The yearly tax statement is sent by post in February.'],
    ['Commission', 'Sales staff get 3% of the first year’s revenue of each new contract.'],
  ],
  'travel.md': [
    [
      'Accommodation',
      'A hotel room may cost up to 135 euros a night, or 180 in a capital.',
      'What is the budget for lodging on a business trip?',
    ],
    [
      'Flights',
      'Economy class is the rule. Premium seats are allowed on flights over eight hours.',
      'Can I upgrade my plane ticket?',
    ],
    [
      'Mileage',
      'Journeys in a private car are reimbursed at 30 cents a kilometre.',
      'What do I get back for driving my own vehicle?',
    ],
    [
      'Meals',
      'A daily allowance of 45 euros covers breakfast, lunch and dinner while away.',
      'How much can I spend on food during a trip?',
    ],
    ['Trains', 'Rail tickets are booked through the office. First class needs a director’s approval.'],
    ['Visas', 'The company pays for visas and vaccinations. Apply at least a month ahead.'],
    ['Taxis', 'Taxis are accepted after ten at night, or with heavy equipment.'],
    ['Receipts', 'Claims are filed within thirty days, with a photo of each receipt.'],
    ['Insurance', 'The group policy covers accidents and lost luggage abroad.'],
    [
      'Company cards',
      'Frequent travellers can apply for a corporate credit card with a limit of 3,000 euros.',
    ],
  ],
  'computers.md': [
    [
      'Passwords',
      'A forgotten password is reset at the help desk, after a check of identity.',
      'I am locked out and cannot remember my login.',
    ],
    [
      'Phishing',
      'Forward any suspicious e-mail to the security team, and never open its attachments.',
      'A message in my inbox looks like a scam. What now?',
    ],
    [
      'Replacement',
      'Laptops are exchanged for a current model every four years.',
      'When do I get a new notebook PC?',
    ],
    [
      'Backups',
      'Deleted documents can be restored from nightly snapshots for ninety days.',
      'I erased a file by accident. Is it recoverable?',
    ],
    ['Software', 'Programs are installed from the company catalogue. Others need a licence check.'],
    ['Printing', 'Printers release a job when you hold your badge to the reader.'],
    ['Guest network', 'Visitors join the wireless network “Harbour” with a code from reception.'],
    ['Encryption', 'Every disk is encrypted, and the screen locks after five minutes.'],
    ['Phones', 'Managers and field staff get a mobile phone with 20 GB of data.'],
    ['Updates', 'Security patches install by themselves on Wednesday evenings.'],
  ],
  'building.md': [
    ['Bicycles', 'Covered racks and showers for cyclists are in the basement.', 'Where can I leave my bike?'],
    [
      'Evacuation',
      'When the alarm sounds, take the stairs and gather at the fountain in the square.',
      'Where do we go if there is a fire?',
    ],
    [
      'Animals',
      'Well-behaved dogs are welcome on the ground floor, on a lead.',
      'May I bring my puppy to the office?',
    ],
    [
      'Smoking',
      'Tobacco is permitted only in the shelter behind the loading bay.',
      'Where can I have a cigarette?',
    ],
    [
      'Opening hours',
      'The doors are open from seven to eight on weekdays. At other times a badge is needed.',
    ],
    ['Meeting rooms', 'Rooms are reserved in the calendar, and released after ten idle minutes.'],
    ['Post', 'Parcels are kept at reception for a week. Outgoing mail is collected at four.'],
    ['Lockers', 'Each desk has a locker. Lost keys cost 15 euros.'],
    ['Heating', 'Thermostats are set to 21 degrees, and can be changed by two.'],
    ['Recycling', 'Paper, glass and batteries have bins of their own beside each kitchen.'],
  ],
  'conduct.md': [
    [
      'Gifts',
      'Presents from suppliers worth over 50 euros must be declined or handed to Compliance.',
      'A vendor sent me an expensive bottle of wine. Can I keep it?',
    ],
    [
      'Harassment',
      'Intimidating or humiliating behaviour can be reported in confidence to the ombudsperson.',
      'A colleague keeps bullying me. Who can help?',
    ],
    ['Dress', 'Casual clothing is fine, but a suit is expected at client meetings.', 'Can I wear jeans?'],
    [
      'The press',
      'Enquiries from journalists are passed to Communications without comment.',
      'A newspaper reporter called me. What should I say?',
    ],
    ['Second jobs', 'Other paid activity needs written consent, and must not compete with us.'],
    ['Alcohol', 'Drinks are served only at official events, after five.'],
    ['Social media', 'Private posts must not suggest that they speak for the company.'],
    ['Confidentiality', 'Customer data and prices stay confidential, also after employment ends.'],
    ['Relationships', 'Partners must not report to each other. Tell Personnel, who will move one.'],
    ['Political activity', 'The company makes no donations to parties, and lends them no rooms.'],
  ],
  'careers.md': [
    [
      'Notice',
      'An employee who resigns must give three months’ notice in writing.',
      'I want to quit my job. How early must I tell you?',
    ],
    [
      'Training',
      'Each person has 1,200 euros a year for courses, books and conferences.',
      'Is there money for learning new skills?',
    ],
    [
      'Probation',
      'During the first six months, either side can end the contract with two weeks’ warning.',
      'How long is the trial period for new hires?',
    ],
    [
      'Remote days',
      'Up to three days a week may be spent away from the office, by telecommuting.',
      'Can I do my job from home?',
    ],
    ['Appraisals', 'Goals are agreed in January and assessed in November.'],
    ['Mentors', 'Every newcomer is paired with an experienced colleague from another team.'],
    ['Internal moves', 'Vacancies are advertised inside the company for a week first.'],
    ['References', 'A written reference is issued within ten days of a request.'],
    ['Part time', 'Hours can be cut to 60% or 80%, from the start of any quarter.'],
    ['Interns', 'Students join for three to six months, and are paid 1,400 euros a month.'],
  ],
  'shop-terms.md': [
    [
      'Refunds',
      'Goods returned unused within thirty days are refunded in full.',
      'I changed my mind about a purchase. Can I get my money back?',
    ],
    [
      'Delivery',
      'Orders are dispatched within 24 hours, and arrive in two to four days.',
      'How long does shipping take?',
    ],
    [
      'Warranty',
      'Manufacturing defects are repaired free of charge for two years.',
      'My device broke after six months. Will you fix it?',
    ],
    [
      'Personal data',
      'Customers can demand that all records about them be erased.',
      'How do I make you delete my information?',
    ],
    ['Payment', 'We accept cards, bank transfers and, for businesses, invoices.'],
    ['Vouchers', 'Gift vouchers are valid for three years and cannot be paid out.'],
    ['Prices', 'All prices include VAT. Obvious errors do not bind us.'],
    ['Disputes', 'The courts of Rotterdam have jurisdiction, under Dutch law.'],
    ['Loyalty points', 'Members collect one point for each euro, and 100 points are worth five.'],
    ['Bulk orders', 'From fifty units, a quotation is made by the trade desk.'],
  ],
  'lease.md': [
    [
      'Deposit',
      'The tenant lodges three months’ rent as security, returned when the keys are handed back.',
      'How much cash must we put down up front for the premises?',
    ],
    [
      'Plumbing',
      'Burst pipes and blocked drains are the landlord’s responsibility.',
      'Who pays when water is leaking under the sink?',
    ],
    [
      'Subletting',
      'No part of the premises may be sublet to a third party without consent.',
      'Can we rent out spare rooms to another firm?',
    ],
    [
      'Quiet hours',
      'Loud machinery and music are prohibited between 22:00 and 07:00.',
      'Are we allowed to be noisy at night?',
    ],
    ['Term', 'The lease runs for ten years from 1 May 2022, with a break after five.'],
    ['Indexation', 'The rent follows consumer prices each January, by at most 4%.'],
    ['Signs', 'Signs on the facade need the approval of the city and of the owner.'],
    ['Inspection', 'The owner may view the premises twice a year, with a week’s warning.'],
    ['Service charge', 'Cleaning of shared areas and the lift’s upkeep are billed each quarter.'],
    ['Alterations', 'Partition walls may be added, and must be removed at the end.'],
  ],
  'warehouse.md': [
    [
      'Lifting',
      'Loads over 25 kilograms are moved by two people or with a trolley.',
      'Can I carry a heavy box alone?',
    ],
    [
      'First aid',
      'Bandages and a defibrillator hang beside gate 2. Every injury is entered in the accident book.',
      'I cut my finger and it is bleeding. Where do I go?',
    ],
    [
      'Spills',
      'Leaked chemicals are covered with absorbent granules, and the area is cordoned off.',
      'Somebody knocked over a drum of acid. How do we clean up?',
    ],
    [
      'Stocktaking',
      'All inventory is counted on the last Saturday of June and of December.',
      'When do we check how many items are on the shelves?',
    ],
    ['Forklifts', 'Only holders of a current certificate may operate a forklift.'],
    ['Footwear', 'Steel-capped boots and a bright vest are compulsory beyond the yellow line.'],
    ['Cold store', 'The cold store is kept at 4 degrees, and logged every two hours.'],
    ['Shifts', 'The early shift runs from six to two, and the late one from two to ten.'],
    ['Pallets', 'Damaged pallets are stacked outside gate 4, for collection on Mondays.'],
    ['Lorries', 'Drivers report to the gatehouse, and switch off their engines at the ramp.'],
  ],
};

export const FILES = Object.fromEntries(
  Object.entries(FOLDER).map(([path, sections]) => [
    path,
    sections.map(([heading, text]) => `## ${heading}\n\n${text}\n`).join('\n'),
  ]),
);

/** Every second one is held out. */
export const QUESTIONS = Object.entries(FOLDER)
  .flatMap(([path, sections]) =>
    sections.flatMap(([heading, text, question]) => (question ? { path, heading, text, question } : [])),
  )
  .map((one, at) => ({ ...one, half: at % 2 === 0 ? 'tuning' : 'held-out' }));
