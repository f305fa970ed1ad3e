from django.urls import include, path

from battles.views import (
    aftermath,
    battle,
    challenges,
    dashboard,
    draws,
    orders,
    preparation,
    reporting,
)
from campaigns.views import campaign, charts, clock, honours, members, newsletter, pictures, site
from campaigns.views import map as campaign_map
from gangs.views import gang, roster

campaign_pages = [
    path("", campaign.overview, name="campaign"),
    path("settings/", campaign.change_settings, name="settings"),
    path("settings/upgrade/", campaign.upgrade_rules, name="upgrade-rules"),
    path("settings/delete/", campaign.delete_campaign, name="delete-campaign"),
    path("log/", campaign.log, name="log"),
    path("memorial/", campaign.memorial, name="memorial"),
    *campaign_map.pages,
    path("pictures/<slug:digest>.jpg", pictures.picture, name="picture"),
    path("preview.png", pictures.link_preview, name="link-preview"),
    path("charts/", charts.charts, name="charts"),
    path("honours/", honours.hall_of_fame, name="honours"),
    path("sequel/", honours.sequel, name="sequel"),
    path("challenges/", challenges.challenge_list, name="challenges"),
    path("challenges/new/", challenges.new_challenge, name="new-challenge"),
    path("draw/", draws.draw_page, name="draw"),
    path("draw/change/", draws.change_draw, name="change-draw"),
    path("screen/", draws.screen, name="screen"),
    path("register/", gang.register_gang, name="register-gang"),
    path("prepare/", preparation.prepare, name="prepare"),
    path("members/", members.member_list, name="members"),
    path("members/new-link/", members.renew_invitation, name="renew-invitation"),
    path("leave/", members.leave, name="leave"),
    path("zones/", members.arrange_zones, name="zones"),
    path("found/", gang.found_gang, name="found-gang"),
    path("report/", reporting.report, name="report"),
    path("battles/", battle.battle_list, name="battles"),
    path("dashboard/", dashboard.dashboard, name="dashboard"),
    path("approve/", dashboard.approve_confirmed, name="approve-confirmed"),
    path("start/", clock.start, name="start"),
    path("next-cycle/", clock.next_cycle, name="next-cycle"),
    path("extend/", clock.extend, name="extend"),
    path("pause/", clock.pause, name="pause"),
    path("resume/", clock.resume, name="resume"),
    path("events/", clock.add_event, name="add-event"),
    path("mail/", clock.retry_mail, name="retry-mail"),
    path("newsletter/", newsletter.archive, name="newsletter"),
    path("newsletter/<int:number>/", newsletter.issue, name="issue"),
    path("newsletter/next/", newsletter.desk, name="newsletter-desk"),
    path("newsletter/subscribe/", newsletter.subscribe, name="subscribe"),
]

gang_pages = [
    path("", gang.gang_page, name="gang"),
    path("edit/", gang.edit_gang, name="edit-gang"),
    path("hire/", roster.hire, name="hire"),
    path("shop/", roster.shop, name="shop"),
    path("print/", roster.print_roster, name="print"),
    path("fighters/<slug:key>/", roster.fighter, name="fighter"),
    path("orders/", orders.chore, name="chore"),
    path("orders/<slug:verb>/", orders.order_form, name="order"),
    path("adjust/", gang.adjust, name="adjust"),
    path("hand-over/", gang.hand_over, name="hand-over"),
    path("badge/", pictures.set_badge, name="badge"),
    path("retire/", gang.retire, name="retire"),
]

battle_pages = [
    path("", battle.battle_page, name="battle"),
    path("amend/", reporting.amend, name="amend"),
    path("confirm/", battle.confirm, name="confirm"),
    path("dispute/", battle.dispute, name="dispute"),
    path("withdraw/", battle.withdraw, name="withdraw"),
    path("approve/", battle.approve, name="approve"),
    path("turn-down/", battle.turn_down, name="turn-down"),
]

challenge_pages = [
    path("", challenges.challenge_page, name="challenge"),
    path("accept/", challenges.accept, name="accept"),
    path("decline/", challenges.decline, name="decline"),
    path("forfeit/", challenges.forfeit, name="forfeit"),
    path("reschedule/", challenges.reschedule, name="reschedule"),
    path("withdraw/", challenges.withdraw, name="withdraw-challenge"),
]

urlpatterns = [
    path("", site.home, name="home"),
    path("healthz", site.healthz, name="healthz"),
    path("account/", site.account, name="account"),
    path("accounts/", include("allauth.account.urls")),
    path("demo/<slug:role>/", site.demo_sign_in, name="demo"),
    path("join/<slug:code>/", members.join, name="join"),
    path("unsubscribe/<slug:code>/", newsletter.unsubscribe, name="unsubscribe"),
    path("campaigns/new/", campaign.new_campaign, name="new-campaign"),
    path("campaigns/<int:campaign>/", include(campaign_pages)),
    path("gangs/<int:gang>/", include(gang_pages)),
    path("battles/<int:battle>/", include(battle_pages)),
    path("challenges/<int:challenge>/", include(challenge_pages)),
    path("sides/<int:side>/", aftermath.aftermath, name="aftermath"),
    path("sides/<int:side>/photos/", pictures.add_photo, name="add-photo"),
    path("photos/<int:photo>/remove/", pictures.remove_photo, name="remove-photo"),
    path("orders/<int:order>/cancel/", orders.cancel, name="cancel-order"),
    path("preparations/<int:preparation>/", preparation.preparation_page, name="preparation"),
    path("members/<int:member>/", members.change_member, name="member"),
    path("log/<int:entry>/undo/", battle.undo_entry, name="undo"),
    path("api/v1/", include("config.api_urls")),
]
