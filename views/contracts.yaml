name: Contracts
columns:
  effective_date:
    description: The date the agreement takes effect
    type: date
    labels: [Effective date, Effective as of, Effective on, Entered into as of, Made as of, Entered into on,
      Entered into this, Entered into as of this, This Agreement dated as of, The Agreement dated as of, Made on,
      Made this, Commencement date, Start date, Effective]
    not_labels: [Terminate, Expire, Until, Filed, Act, Certain, Refer]
  jurisdiction:
    description: The state or country whose laws govern the agreement
    type: text
    labels: [laws of the State of, law of the State of, laws of the Commonwealth of, laws of the Province of,
      by the laws of, with the laws of, Governing law, Applicable law]
    not_labels: [Organized, Organised, Incorporated, Existing, Formed]
  parties:
    description: The names of the companies and people that are parties to the agreement
    type: json
    items: The name of one party
  term:
    description: How long the agreement lasts, such as two years
    type: text
    labels: [Term of this Agreement, Agreement shall terminate, Agreement will terminate, Agreement shall expire,
      Agreement will expire, Agreement shall have a term of, Agreement shall expire on the date that is,
      Agreement shall expire upon the date that is, Agreement shall terminate on the date that is,
      Shall terminate, Will terminate, Shall expire, Remain in effect for,
      Force and effect for, Continue for, Shall continue, Initial term, Term]
    not_labels: [Notice, Solicit, Hire, Within, Employment]
